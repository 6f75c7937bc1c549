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
  json["arguments"] = study.arguments;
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

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json defines_json(const Defines& defines) {
  Json json = Json::object();
  for (const auto& [name, value] : defines) {
    json[name] = value;
  }
  return json;
}

Json with_kernel(Json json, const Study& study, const OwnKernel& kernel) {
  json["kernel"] = text_or_null(kernel.name);
  json["program"] = text_or_null(kernel.file);
  json["label"] = text_or_null(kernel.label);
  json["memory"] = text_or_null(kernel.memory);
  json["defines"] = defines_json(study.is_program ? kernel.defines : study.defines);
  return json;
}

// New fields go last, where they move no column of the CSV.
Json row_json(const Json& place, const Study& study, const Measurement& measurement,
              const Row& row) {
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
  json["too_noisy"] = row.too_noisy;
  for (const auto& [name, time] :
       {std::pair<std::string, Summary>{"kernel", timing.kernel}, {"total", timing.device}}) {
    json[name + "_low_ms"] = to_six_places(time.interval().low);
    json[name + "_high_ms"] = to_six_places(time.interval().high);
  }
  json["result_width"] = measurement.result.size.width;
  json["result_height"] = measurement.result.size.height;
  json["reference"] = study.reference;
  json["disagreement"] = text_or_null(row.disagreement);
  return with_kernel(std::move(json), study, row.kernel);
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
  json["text"] = finding.sentence();
  json["pairs"] = Json::array();
  for (const Pair& pair : finding.pairs) {
    Json& entry = json["pairs"].emplace_back();
    entry["operation"] = pair.operation;
    entry["first"] = label_of(pair.first);
    entry["second"] = label_of(pair.second);
    entry["first_ms"] = to_six_places(pair.first_ms().median);
    entry["second_ms"] = to_six_places(pair.second_ms().median);
    entry["tie"] = pair.result() == Result::tie;
    entry["too_noisy"] = pair.result() == Result::too_noisy;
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
  json["has_images"] = device.has_images;
  json["emulates_images"] = emulates_images(device);
  json["copy_gb_per_s"] = to_six_places(results.copy_gb_per_s());
  json["answer"] = text_or_null(conclusions.answer);
  std::string verdict = conclusions.headline;
  Json lines = Json::array();
  for (const Finding& line : conclusions.verdict) {
    verdict += " " + line.sentence();
    lines.push_back(finding_json(line));
  }
  json["verdict"] = verdict;
  json["verdict_lines"] = lines;
  json["notes"] = results.notes;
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

void add_measurement(Json& json, const Device& device, const Study& study,
                     const Measurement& measurement, bool is_sweep) {
  const Json place = place_json(device, study, measurement);
  for (const Row& row : measurement.rows) {
    json[is_sweep ? "sweeps" : "rows"].push_back(row_json(place, study, measurement, row));
  }
  for (const Skipped& skipped : measurement.skipped) {
    Json& entry = json["skipped"].emplace_back(
        with_kernel(with_variant(place, skipped.variant), study, skipped.kernel));
    entry["reason"] = skipped.reason;
    entry["failed"] = skipped.failed;
  }
  for (const Baseline& baseline : measurement.baselines) {
    json["baselines"].push_back(baseline_json(place, baseline));
  }
}

Json comparison_json(const Comparison& comparison) {
  Json json;
  json["format_version"] = json_format_version;
  json["command"] = comparison.command;
  json["input"] = text_or_null(comparison.input);
  json["device"] = device_summary(comparison.devices.front());
  for (const char* list : {"devices", "rows", "skipped", "baselines", "sweeps"}) {
    json[list] = Json::array();
  }
  for (const DeviceResults& results : comparison.devices) {
    json["devices"].push_back(device_summary(results));
    for (const Study& study : results.studies) {
      study.for_each([&](const Measurement& measurement, bool is_sweep) {
        add_measurement(json, results.device, study, measurement, is_sweep);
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
  return text == "null" || text == "{}" ? "" : text;
}

} // namespace

std::string to_json(const Comparison& comparison) {
  return comparison_json(comparison).dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string to_csv(const Comparison& comparison) {
  report::Table table{{{"input"}}};
  const Json example = row_json(place_json({}, {}, {}), {}, {}, {});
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
