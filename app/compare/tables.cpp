#include "compare/tables.hpp"

#include "compare/checker.hpp"
#include "compare/contest.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <map>

namespace texel::compare {
namespace {

using report::three_digits;

std::string milliseconds(const Summary& time) {
  if (time.median < 0.0005) {
    return "0";
  }
  return time.median < 1 ? fmt::format("{:.3f}", time.median) : three_digits(time.median);
}

std::string percentage(double part, double whole) {
  return fmt::format("{:.0f}%", whole > 0 ? 100 * part / whole : 0);
}

std::string rank_of(const Row& row) {
  return row.accuracy.correct ? fmt::format("{}{}", row.tied ? "=" : "", row.rank) : "WRONG";
}

} // namespace

std::string heading_of(const Study& study, const Measurement& measurement) {
  const bool resizes = measurement.result.size != measurement.source.size;
  return fmt::format("{} on {} {}{}", to_string(study.pipeline), to_string(measurement.source.size),
                     to_string(measurement.source.format),
                     resizes ? ", giving " + to_string(measurement.result.size) : "");
}

std::string label_of(const Variant& variant) {
  const bool has_group = variant.schedule != Schedule::strip && variant.work_group != Size{};
  return to_string(variant) + (has_group ? " " + to_string(variant.work_group) : "");
}

std::string label_of(const Baseline& baseline) {
  return fmt::format("OpenCV {}, {} thread{}", baseline.functions, baseline.threads,
                     baseline.threads > 1 ? "s" : "");
}

report::Table variant_table(const Measurement& measurement) {
  report::Table table{{{"rank", true}, {"variant"}}};
  for (const char* title : {"build", "upload", "convert", "kernel", "download", "total", "spread",
                            "wall", "MP/s", "of copy", "error"}) {
    table.columns.push_back({title, true});
  }
  table.columns.push_back({""});
  for (const Row& row : measurement.rows) {
    const Timing& timing = row.timing;
    table.rows.push_back(
        {rank_of(row), label_of(row.variant),
         fmt::format("{:.0f}", row.build_ms + row.first_launch_ms), milliseconds(timing.upload),
         milliseconds(timing.convert), milliseconds(timing.kernel), milliseconds(timing.download),
         milliseconds(timing.device), percentage(timing.device.spread, timing.device.median),
         milliseconds(timing.wall), three_digits(measurement.megapixels_per_s(row)),
         percentage(measurement.copy_share(row), 1), fmt::format("{:.2f}", row.accuracy.max_error),
         timing.clocks_disagree ? "clock?" : ""});
  }
  return table;
}

std::string table_key(const DeviceResults& results) {
  return fmt::format(
      "Times are medians in milliseconds. The rank goes by the total on the device, and = marks a "
      "tie. MP/s and the share of the copy bandwidth are the kernel's. The error is the largest "
      "difference from {}, in 8-bit levels.",
      !has_users_kernel(results.studies.front().pipeline)
          ? to_string(plain_variant) + ", since your kernel has no reference"
          : "a double-precision reference");
}

std::vector<std::string> yardsticks(const Measurement& measurement) {
  std::vector<std::string> lines;
  if (!measurement.rows.empty()) {
    lines.push_back(fmt::format("A plain copy of as many bytes moves {} GB/s.",
                                three_digits(measurement.copy_gb_per_s)));
  }
  std::vector<std::string> times;
  times.reserve(measurement.baselines.size());
  for (const Baseline& baseline : measurement.baselines) {
    times.push_back(fmt::format("{} ms on {}{}", milliseconds(baseline.wall), baseline.threads,
                                baseline.threads == 1 ? " thread" : ""));
  }
  if (!times.empty()) {
    const Baseline& first = measurement.baselines.front();
    lines.push_back(fmt::format("OpenCV's {}{} takes {}, with an error of {:.2f}.", first.functions,
                                first.same_maths ? "" : " (not the same maths)", listed(times),
                                first.max_error));
  }
  return lines;
}

std::vector<std::string> skip_reasons(const DeviceResults& results) {
  struct Affected {
    std::vector<std::string> variants;
    std::vector<std::string> operations;
  };
  std::map<std::string, Affected> by_reason;
  for (const Study& study : results.studies) {
    study.for_each([&](const Measurement& measurement, bool /*is_sweep*/) {
      for (const Skipped& skipped : measurement.skipped) {
        Affected& affected = by_reason[(skipped.failed ? "FAILED: " : "") + skipped.reason];
        add_once(affected.variants, label_of(skipped.variant));
        add_once(affected.operations, study.name);
      }
    });
  }
  std::vector<std::string> lines;
  for (const auto& [reason, affected] : by_reason) {
    const bool is_general = affected.operations.size() == results.studies.size();
    lines.push_back(fmt::format("{}{}: {}.", listed(affected.variants),
                                is_general ? "" : " for " + listed(affected.operations), reason));
  }
  return lines;
}

std::vector<std::pair<std::string, std::string>> device_facts(const DeviceResults& results) {
  const Device& device = results.device;
  const std::string images = fmt::format("up to {}{}", to_string(device.largest_image),
                                         emulates_images(device) ? ", emulated in software" : "");
  return {{"Device", fmt::format("{}: {}", device.index, device.name)},
          {"Platform", fmt::format("{}, driver {}", device.platform, device.driver)},
          {"Version", device.version},
          {"Compute units", std::to_string(device.compute_units)},
          {"Memory", fmt::format("{}{}; {} local", format_bytes(device.global_memory_bytes),
                                 device.shares_host_memory ? " shared with the host" : "",
                                 format_bytes(device.local_memory_bytes))},
          {"Image objects", device.has_images ? images : "none"},
          {"Copy bandwidth", three_digits(results.copy_gb_per_s()) + " GB/s, read plus written"},
          {"Timer", fmt::format("{} ns", device.timer_resolution_ns)}};
}

} // namespace texel::compare
