#include "compare/conclusions.hpp"
#include "compare/formats.hpp"
#include "compare/tables.hpp"
#include "compare/terms.hpp"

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
    text += "\n" + wrapped_text(title) + report::to_text(variant_table(measurement));
    for (const std::string& line : yardsticks(measurement)) {
      text += is_sweep ? "" : wrapped_text(line, "      ");
    }
  });
  return text;
}

std::string device_results_text(const DeviceResults& results) {
  std::string text;
  for (const auto& [name, value] : device_facts(results)) {
    text += wrapped_text(value, fmt::format("{:<16}", name));
  }
  std::vector<std::string> terms;
  for (const auto& [term, meaning] : terms_in(results)) {
    terms.push_back(term + ": " + meaning);
  }
  text += titled("Terms", terms) + "\n" + wrapped_text(table_key(results));
  for (const Study& study : results.studies) {
    text += study_text(study);
  }
  text += titled("Skipped", skip_reasons(results));

  const Conclusions conclusions = conclude(results);
  std::vector<std::string> findings;
  findings.reserve(conclusions.findings.size());
  for (const Finding& finding : conclusions.findings) {
    findings.push_back(finding.sentence());
  }
  std::vector<std::string> tuned;
  for (const auto& [key, variant] : results.tuned) {
    tuned.push_back(key + ": " + label_of(variant));
  }
  return text + titled("Findings", findings) + titled("Tuned", tuned) +
         titled("Warnings", conclusions.warnings) + "\n" + verdict_text(conclusions);
}

} // namespace

std::string verdict_text(const Conclusions& conclusions) {
  std::string text = wrapped_text(conclusions.headline);
  for (const Finding& line : conclusions.verdict) {
    text += wrapped_text(line.sentence(), "  - ");
  }
  return text;
}

std::string to_text(const Comparison& comparison) {
  std::string text;
  for (const DeviceResults& results : comparison.devices) {
    text += (text.empty() ? "" : "\n\n") + device_results_text(results);
  }
  return text;
}

} // namespace texel::compare
