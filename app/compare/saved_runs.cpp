#include "compare/saved_runs.hpp"

#include "compare/formats.hpp"
#include "core/text.hpp"
#include "ops/geometry.hpp"
#include "platform/files.hpp"
#include "platform/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace texel::compare {
namespace {

using Saved = nlohmann::ordered_json;

/// Empty if the key is null or, as in an earlier format, missing.
std::string text_at(const Saved& json, const char* key) {
  return json.contains(key) && !json[key].is_null() ? json[key].get<std::string>() : "";
}

/// A number that was not finite is saved as null.
double number_at(const Saved& json, const std::string& key) {
  return json.at(key).is_null() ? INFINITY : json.at(key).get<double>();
}

Format format_named(const std::string& name) {
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (const int channels : {1, 2, 3, 4}) {
      if (to_string(Format{channels, depth}) == name) {
        return {channels, depth};
      }
    }
  }
  throw Error(fmt::format("unknown pixel format '{}'", name));
}

Variant variant_in(const Saved& json) {
  return {parse_name<Layout>(text_at(json, "layout")),
          parse_name<Sampling>(text_at(json, "sampling")),
          parse_name<Schedule>(text_at(json, "schedule")),
          parse_size(text_at(json, "work_group")).value_or(Size{})};
}

OwnKernel kernel_in(const Saved& json) {
  OwnKernel kernel{text_at(json, "program"),
                   text_at(json, "kernel"),
                   {},
                   text_at(json, "label"),
                   text_at(json, "memory")};
  const Saved defines = json.value("defines", Saved::object());
  for (const auto& define : defines.items()) {
    kernel.defines.push_back({define.key(), define.value()});
  }
  return kernel;
}

Summary time_in(const Saved& json, const std::string& stage) {
  Summary time{json.at(stage + "_ms"), json.value(stage + "_spread_ms", 0.0),
               std::max(1, json.value("repeats", 5))};
  if (json.contains(stage + "_low_ms")) {
    time.bounds = {json.at(stage + "_low_ms"), json.at(stage + "_high_ms")};
  }
  if (time.median < 0 || time.spread < 0) {
    throw Error("a time is negative");
  }
  return time;
}

void add_saved_row(Measurement& measurement, const Saved& json) {
  Row& row = measurement.rows.emplace_back(variant_in(json));
  row.timing = {.upload = time_in(json, "upload"),
                .convert = time_in(json, "convert"),
                .kernel = time_in(json, "kernel"),
                .download = time_in(json, "download"),
                .device = time_in(json, "total"),
                .queued = time_in(json, "queued"),
                .submitted = time_in(json, "submitted"),
                .wall = time_in(json, "wall"),
                .repeats = json.at("repeats"),
                .clocks_disagree = json.at("clocks_disagree")};
  row.accuracy = {number_at(json, "max_error"), number_at(json, "mean_error"),
                  number_at(json, "allowed_error"), json.at("correct")};
  row.build_ms = json.at("build_ms");
  row.first_launch_ms = json.at("first_launch_ms");
  row.sampler_interpolates = json.at("sampler_interpolates");
  row.kernel = kernel_in(json);
  row.disagreement = text_at(json, "disagreement");

  // What the rates were worked out from is not saved, but follows from them.
  const double kernel_ms = row.timing.kernel.median;
  const double rate = json.at("gb_per_s");
  row.timing.kernel_bytes = static_cast<std::size_t>(std::clamp(rate * kernel_ms * 1e6, 0.0, 1e18));
  if (const double share = json.at("copy_share"); share > 0 && measurement.copy_gb_per_s == 0) {
    measurement.copy_gb_per_s = rate / share;
  }
  if (json.contains("result_width")) {
    measurement.result.size = {json.at("result_width"), json.at("result_height")};
  } else if (kernel_ms > 0) {
    measurement.saved_megapixels = number_at(json, "megapixels_per_s") * kernel_ms / 1e3;
  }
}

Study& study_for(DeviceResults& results, const Saved& entry) {
  const std::string name = entry.at("operation");
  const auto found = std::ranges::find(results.studies, name, &Study::name);
  Study& study = found != results.studies.end()
                     ? *found
                     : results.studies.emplace_back(name, entry.at("arguments").get<std::string>());
  study.is_program = study.is_program || !text_at(entry, "kernel").empty();
  if (entry.contains("reference")) {
    study.reference = entry["reference"];
  } else if (study.reference.empty()) {
    study.reference = "the reference";
  }
  return study;
}

Measurement& measurement_for(std::vector<Measurement>& list, const Saved& entry) {
  const Shape source{{entry.at("width"), entry.at("height")}, format_named(entry.at("format"))};
  if (source.size.width < 1 || source.size.height < 1) {
    throw Error("a size is not positive");
  }
  const auto found = std::ranges::find(list, source, &Measurement::source);
  return found != list.end() ? *found : list.emplace_back(source, source);
}

/// Where a sweep's entry belongs, or one that was skipped.
Measurement& place_of_extra(Study& study, const Saved& entry, bool is_sweep) {
  const bool has_a_main_size =
      std::ranges::contains(study.measurements, Size{entry.at("width"), entry.at("height")},
                            [](const Measurement& measurement) { return measurement.source.size; });
  if (study.measurements.empty() || (has_a_main_size && !is_sweep)) {
    return measurement_for(study.measurements, entry);
  }
  return measurement_for(has_a_main_size ? study.group_sweeps : study.size_sweep, entry);
}

DeviceResults results_in(const Saved& file, const Saved& device) {
  DeviceResults results{{.index = device.at("index"),
                         .name = device.at("name"),
                         .platform = device.at("platform"),
                         .driver = device.at("driver"),
                         .is_cpu = device.at("emulates_images"),
                         .has_images = device.value("has_images", true)}};
  results.notes = device.value("notes", results.notes);
  for (const auto& tuned : device.at("tuned").items()) {
    results.tuned[tuned.key()] = variant_in(tuned.value());
  }
  const auto entries = [&](const char* list) {
    return file.at(list) | std::views::filter([&device](const Saved& entry) {
             return entry.at("device_index") == device.at("index");
           });
  };
  for (const Saved& entry : entries("rows")) {
    add_saved_row(measurement_for(study_for(results, entry).measurements, entry), entry);
  }
  for (const Saved& entry : entries("sweeps")) {
    add_saved_row(place_of_extra(study_for(results, entry), entry, true), entry);
  }
  for (const Saved& entry : entries("skipped")) {
    place_of_extra(study_for(results, entry), entry, false)
        .skipped.push_back(
            {variant_in(entry), entry.at("reason"), entry.at("failed"), kernel_in(entry)});
  }
  for (const Saved& entry : entries("baselines")) {
    place_of_extra(study_for(results, entry), entry, false)
        .baselines.push_back({entry.at("opencv"), entry.at("same_maths"), entry.at("threads"),
                              time_in(entry, "wall"), number_at(entry, "max_error")});
  }
  for (Study& study : results.studies) {
    for (auto* list : {&study.measurements, &study.size_sweep, &study.group_sweeps}) {
      for (Measurement& measurement : *list) {
        rank_rows(measurement.rows);
      }
    }
  }
  return results;
}

Saved parsed_file(const std::string& path) {
  constexpr std::size_t largest_bytes = 64 << 20;
  const Bytes bytes = open_input(path).head(largest_bytes + 1);
  std::string text(bytes.begin(), bytes.end());
  if (text.size() > largest_bytes) {
    throw Error("it is too large for a saved run");
  }
  if (text.starts_with("\xff\xfe")) { // As PowerShell saves what is redirected.
    text = utf16_to_utf8(text);
  }
  // Deeper nesting than a run has could exhaust the stack when it is copied.
  return Saved::parse(text,
                      [](int depth, Saved::parse_event_t, const Saved&) { return depth < 16; });
}

} // namespace

std::vector<SavedRun> load_runs(const std::string& path) {
  try {
    const Saved file = parsed_file(path);
    const int version = file.value("format_version", 1);
    if (version > json_format_version) {
      throw Error(fmt::format("it has format {}, and this texel reads up to {}; use a newer one",
                              version, json_format_version));
    }
    std::vector<SavedRun> runs;
    for (const Saved& device : file.at("devices")) {
      runs.push_back(
          {file["devices"].size() > 1 ? path + ", device " + device.at("index").dump() : path,
           version, file.at("command"), text_at(file, "input"), device.at("verdict"),
           results_in(file, device)});
    }
    if (runs.empty()) {
      throw Error("it holds no run");
    }
    return runs;
  } catch (const Saved::exception& error) {
    const std::string_view detail = error.what();
    throw Error(fmt::format("{}: this is not a whole run saved by texel compare --json ({})", path,
                            detail.substr(detail.find("] ") + 2, 160)));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

} // namespace texel::compare
