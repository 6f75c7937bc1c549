// JSON and CSV.

#include "compare/conclusions.hpp"
#include "compare/formats.hpp"
#include "compare/tables.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace texel::compare {
namespace {

using Json = nlohmann::ordered_json;

/// To the nanosecond, for a time.
double to_six_places(double value) { return std::round(value * 1e6) / 1e6; }

/// What an entry of any list starts with.
Json place_json(const Device& device, const Study& study, const Measurement& measurement) {
  Json json;
  json["device"] = device.name;
  json["device_index"] = device.index;
  json["operation"] = study.name;
  json["arguments"] = to_string(study.pipeline);
  json["width"] = measurement.source.size.width;
  json["height"] = measurement.source.size.height;
  json["format"] = to_string(measurement.source.format);
  return json;
}

Json with_variant(Json json, const Variant& variant) {
  json["layout"] = name_of(variant.layout);
  json["sampling"] = name_of(variant.sampling);
  json["schedule"] = name_of(variant.schedule);
  json["work_group"] = variant.work_group == Size{} ? Json() : Json(to_string(variant.work_group));
  return json;
}

Json row_json(const Json& place, const Measurement& measurement, const Row& row) {
  Json json = with_variant(place, row.variant);
  const Timing& timing = row.timing;
  json["correct"] = row.accuracy.correct;
  json["rank"] = row.accuracy.correct ? Json(row.rank) : Json();
  json["tied"] = row.tied;
  const std::initializer_list<std::pair<const char*, double>> numbers = {
      {"build_ms", row.build_ms},
      {"first_launch_ms", row.first_launch_ms},
      {"queued_ms", timing.queued.median},
      {"submitted_ms", timing.submitted.median},
      {"upload_ms", timing.upload.median},
      {"convert_ms", timing.convert.median},
      {"kernel_ms", timing.kernel.median},
      {"download_ms", timing.download.median},
      {"total_ms", timing.device.median},
      {"wall_ms", timing.wall.median},
      {"kernel_spread_ms", timing.kernel.spread},
      {"total_spread_ms", timing.device.spread},
      {"wall_spread_ms", timing.wall.spread},
      {"megapixels_per_s", measurement.megapixels_per_s(row)},
      {"gb_per_s", gigabytes_per_s(timing)},
      {"copy_share", measurement.copy_share(row)},
      {"max_error", row.accuracy.max_error},
      {"mean_error", row.accuracy.mean_error},
      {"allowed_error", row.accuracy.allowed_error}};
  for (const auto& [name, value] : numbers) {
    json[name] = to_six_places(value);
  }
  json["repeats"] = timing.repeats;
  json["sampler_interpolates"] = row.sampler_interpolates;
  json["clocks_disagree"] = timing.clocks_disagree;
  return json;
}

Json baseline_json(Json json, const Baseline& baseline) {
  json["opencv"] = baseline.functions;
  json["same_maths"] = baseline.same_maths;
  json["threads"] = baseline.threads;
  json["wall_ms"] = to_six_places(baseline.wall.median);
  json["wall_spread_ms"] = to_six_places(baseline.wall.spread);
  json["max_error"] = to_six_places(baseline.max_error);
  return json;
}

Json finding_json(const Finding& finding) {
  Json json;
  json["topic"] = finding.topic;
  json["text"] = finding.title + ": " + finding.text;
  json["pairs"] = Json::array();
  for (const Pair& pair : finding.pairs) {
    Json& entry = json["pairs"].emplace_back();
    entry["operation"] = pair.operation;
    entry["first"] = label_of(pair.first.variant);
    entry["second"] = label_of(pair.second.variant);
    entry["first_ms"] = to_six_places(pair.first_ms().median);
    entry["second_ms"] = to_six_places(pair.second_ms().median);
    entry["tie"] = is_tie(pair.first_ms(), pair.second_ms());
  }
  return json;
}

Json device_summary(const DeviceResults& results) {
  const Device& device = results.device;
  const Conclusions conclusions = conclude(results);
  Json json;
  json["name"] = device.name;
  json["index"] = device.index;
  json["platform"] = device.platform;
  json["driver"] = device.driver;
  json["emulates_images"] = emulates_images(device);
  json["copy_gb_per_s"] = to_six_places(results.copy_gb_per_s());
  json["verdict"] = conclusions.headline + " " + conclusions.verdict;
  json["warnings"] = conclusions.warnings;
  json["findings"] = Json::array();
  for (const Finding& finding : conclusions.findings) {
    json["findings"].push_back(finding_json(finding));
  }
  json["tuned"] = Json::object();
  for (const auto& [key, variant] : results.tuned) {
    json["tuned"][key] = with_variant({}, variant);
  }
  return json;
}

void add_measurement(Json& json, const Json& place, const Measurement& measurement, bool is_sweep) {
  for (const Row& row : measurement.rows) {
    json[is_sweep ? "sweeps" : "rows"].push_back(row_json(place, measurement, row));
  }
  for (const Skipped& skipped : measurement.skipped) {
    Json& entry = json["skipped"].emplace_back(with_variant(place, skipped.variant));
    entry["reason"] = skipped.reason;
    entry["failed"] = skipped.failed;
  }
  for (const Baseline& baseline : measurement.baselines) {
    json["baselines"].push_back(baseline_json(place, baseline));
  }
}

Json comparison_json(const Comparison& comparison) {
  Json json;
  json["command"] = comparison.command;
  json["input"] = comparison.input.empty() ? Json() : Json(comparison.input);
  json["device"] = device_summary(comparison.devices.front());
  for (const char* list : {"devices", "rows", "skipped", "baselines", "sweeps"}) {
    json[list] = Json::array();
  }
  for (const DeviceResults& results : comparison.devices) {
    json["devices"].push_back(device_summary(results));
    for (const Study& study : results.studies) {
      study.for_each([&](const Measurement& measurement, bool is_sweep) {
        add_measurement(json, place_json(results.device, study, measurement), measurement,
                        is_sweep);
      });
    }
  }
  return json;
}

std::string csv_cell(const Json& value) {
  if (value.is_string()) {
    return printable(value.get<std::string>());
  }
  const std::string text = value.dump();
  return text == "null" ? "" : text;
}

} // namespace

std::string to_json(const Comparison& comparison) {
  return comparison_json(comparison).dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string to_csv(const Comparison& comparison) {
  report::Table table{{{"input"}}};
  const Json example = row_json(place_json({}, {}, {}), {}, {});
  for (const auto& field : example.items()) {
    table.columns.push_back({field.key(), field.value().is_number()});
  }
  const Json json = comparison_json(comparison);
  for (const Json& row : json["rows"]) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, csv_cell(json["input"]));
    for (const Json& value : row) {
      cells.push_back(csv_cell(value));
    }
  }
  return report::to_csv(table);
}

} // namespace texel::compare
