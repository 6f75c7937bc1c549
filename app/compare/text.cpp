#include "platform/text.hpp"
#include "compare/conclusions.hpp"
#include "compare/formats.hpp"
#include "compare/tables.hpp"

#include <fmt/core.h>

namespace texel::compare {
namespace {

using report::wrapped_text;

std::string titled(std::string_view title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : fmt::format("\n{}\n", title);
  for (const std::string& item : items) {
    text += wrapped_text(item, "  - ");
  }
  return text;
}

std::string study_text(const Study& study) {
  std::string text;
  study.for_each([&](const Measurement& measurement, bool is_sweep) {
    if (measurement.rows.empty()) {
      return;
    }
    const std::string title = fmt::format("{}{}: {}", study.name, is_sweep ? " (sweep)" : "",
                                          heading_of(study, measurement));
    text += "\n" + printable(title) + "\n" + report::to_text(variant_table(measurement));
    for (const std::string& line : yardsticks(measurement)) {
      text += is_sweep ? "" : wrapped_text(line, "      ");
    }
  });
  return text;
}

std::string device_results_text(const DeviceResults& results) {
  std::string text;
  for (const auto& [name, value] : device_facts(results)) {
    text += fmt::format("{:<16}{}\n", name, printable(value));
  }
  for (const Study& study : results.studies) {
    text += study_text(study);
  }
  text += "\n" + wrapped_text(table_key(results)) + titled("Skipped", skip_reasons(results));

  const Conclusions conclusions = conclude(results);
  std::vector<std::string> findings;
  findings.reserve(conclusions.findings.size());
  for (const Finding& finding : conclusions.findings) {
    findings.push_back(finding.title + ": " + finding.text);
  }
  std::vector<std::string> tuned;
  for (const auto& [key, variant] : results.tuned) {
    tuned.push_back(key + ": " + label_of(variant));
  }
  return text + titled("Findings", findings) + titled("Tuned", tuned) +
         titled("Warnings", conclusions.warnings) + "\n" + conclusions.headline + "\n" +
         wrapped_text(conclusions.verdict);
}

} // namespace

std::string to_text(const Comparison& comparison) {
  std::string text;
  for (const DeviceResults& results : comparison.devices) {
    text += (text.empty() ? "" : "\n\n") + device_results_text(results);
  }
  return text;
}

} // namespace texel::compare
