#include "compare/tables.hpp"

#include "compare/contest.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <map>

namespace texel::compare {
namespace {

using report::three_digits;

std::string percentage(double part, double whole) {
  return fmt::format("{:.0f}%", whole > 0 ? 100 * part / whole : 0);
}

std::string rank_of(const Row& row) {
  const char* mark = row.tied ? "=" : row.too_noisy ? "?" : "";
  return row.accuracy.correct ? fmt::format("{}{}", mark, row.rank) : "WRONG";
}

std::string with_group(const std::string& name, const Variant& variant) {
  const bool has_group = variant.schedule != Schedule::strip && variant.work_group != Size{};
  return name + (has_group ? " " + to_string(variant.work_group) : "");
}

} // namespace

std::string heading_of(const Study& study, const Measurement& measurement) {
  const bool resizes = measurement.result.size != measurement.source.size;
  return fmt::format("{} on {} {}{}", study.arguments, to_string(measurement.source.size),
                     to_string(measurement.source.format),
                     resizes ? ", giving " + to_string(measurement.result.size) : "");
}

std::string label_of(const Variant& variant) { return with_group(to_string(variant), variant); }

std::string name_of(const Row& row) {
  return row.kernel.name.empty() ? to_string(row.variant) : row.kernel.label;
}

std::string label_of(const Row& row) { return with_group(name_of(row), row.variant); }

std::string label_of(const Skipped& skipped) {
  return label_of(Row{.variant = skipped.variant, .kernel = skipped.kernel});
}

std::string shown(const Summary& time) {
  if (time.median < 0.0005) {
    return "0";
  }
  return time.median < 1 ? fmt::format("{:.3f}", time.median) : three_digits(time.median);
}

std::string label_of(const Baseline& baseline) {
  return fmt::format("OpenCV {}, {} thread{}", baseline.functions, baseline.threads,
                     baseline.threads > 1 ? "s" : "");
}

report::Table variant_table(const Measurement& measurement) {
  const bool is_program = !measurement.rows.empty() && !measurement.rows[0].kernel.name.empty();
  constexpr int conversion = 4; // A user's kernels have none, and differ in their memory instead.
  report::Table table{{{"rank", true},
                       {is_program ? "name" : "variant"},
                       {"build", true, 6},
                       {"upload", true, 3},
                       {"convert", true, 4},
                       {"kernel", true},
                       {"download", true, 3},
                       {"total", true},
                       {"spread", true},
                       {"wall", true, 2},
                       {"MP/s", true, 1},
                       {"of copy", true, 5},
                       {"error", true},
                       {""}}};
  for (const Row& row : measurement.rows) {
    const Timing& timing = row.timing;
    table.rows.push_back(
        {rank_of(row), label_of(row), fmt::format("{:.0f}", row.build_ms + row.first_launch_ms),
         shown(timing.upload), shown(timing.convert), shown(timing.kernel), shown(timing.download),
         shown(timing.device), percentage(timing.device.spread, timing.device.median),
         shown(timing.wall), three_digits(measurement.megapixels_per_s(row)),
         percentage(measurement.copy_share(row), 1), fmt::format("{:.2f}", row.accuracy.max_error),
         timing.clocks_disagree ? "clock?" : ""});
    if (is_program) {
      table.rows.back().erase(table.rows.back().begin() + conversion);
      table.rows.back().insert(table.rows.back().begin() + 2, row.kernel.memory);
    }
  }
  if (is_program) {
    table.columns.erase(table.columns.begin() + conversion);
    table.columns.insert(table.columns.begin() + 2, {"memory"});
  }
  return table;
}

std::string table_key(const DeviceResults& results) {
  std::vector<std::string> references;
  for (const Study& study : results.studies) {
    add_once(references, study.reference);
  }
  return fmt::format(
      "Times are medians in milliseconds. The total is the kernel with its transfers and any "
      "conversion of the layout, and the spread is the range of the middle half of the totals. The "
      "rank goes by the total: = marks a tie, and ? a place that is too noisy to tell. Build is "
      "the "
      "time to compile, and wall is the whole call on the host's clock. MP/s is the kernel's "
      "megapixels per second, and \"of copy\" its bytes per second against a plain copy's. The "
      "error "
      "is the largest difference from {}, in 8-bit levels.",
      listed(references));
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
    times.push_back(fmt::format("{} ms on {}{}", shown(baseline.wall), baseline.threads,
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
        add_once(affected.variants, label_of(skipped));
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
  const std::string copy = three_digits(results.copy_gb_per_s()) + " GB/s, read plus written";
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Device", fmt::format("{}: {}", device.index, device.name)},
      {"Platform", fmt::format("{}, driver {}", device.platform, device.driver)},
      {"Copy bandwidth", copy}};
  if (device.version.empty()) { // A saved run knows no more.
    return facts;
  }
  facts.insert(facts.end(),
               {{"Version", device.version},
                {"Compute units", std::to_string(device.compute_units)},
                {"Memory", fmt::format("{}{}; {} local", format_bytes(device.global_memory_bytes),
                                       device.shares_host_memory ? " shared with the host" : "",
                                       format_bytes(device.local_memory_bytes))},
                {"Image objects", device.has_images ? images : "none"},
                {"Timer", fmt::format("{} ns", device.timer_resolution_ns)}});
  return facts;
}

} // namespace texel::compare
