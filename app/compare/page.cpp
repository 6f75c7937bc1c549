#include "compare/contest.hpp"
#include "compare/figures.hpp"
#include "compare/formats.hpp"
#include "compare/tables.hpp"
#include "compare/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::compare {
namespace {

using report::element;

report::Html finding_item(const Finding& finding) {
  return element("li", element("strong", finding.title + ": ") + finding.text);
}

report::Html answer_section(const DeviceResults& results) {
  const Conclusions conclusions = conclude(results);
  report::Html html = verdict_box(results.device.name, conclusions);
  if (!conclusions.answer.empty()) {
    const std::vector<Pair>& pairs = conclusions.verdict.front().pairs;
    html += answer_chart({std::from_range, pairs | std::views::transform(pair_estimates)}) +
            note(answer_terms(results.is_program()));
  }
  return html;
}

report::Html findings_section(const DeviceResults& results) {
  report::Html items;
  report::Table pairs{
      {{"question"}, {"operation"}, {"first"}, {"ms", true}, {"second"}, {"ms", true}, {"faster"}}};
  for (const Finding& finding : conclude(results).findings) {
    items += finding_item(finding);
    for (const Pair& pair : finding.pairs) {
      pairs.rows.push_back({finding.topic, pair.operation, label_of(pair.first),
                            report::three_digits(pair.first_ms().median), label_of(pair.second),
                            report::three_digits(pair.second_ms().median),
                            std::string(to_string(pair.result()))});
    }
  }
  return element("ul", items) +
         (pairs.rows.empty() ? report::Html() : folded("The pairs behind these", to_html(pairs)));
}

constexpr const char* error_map_key =
    "A part of each result, beside a map of its errors. Black to grey is rounding, white is more "
    "than half a level, and red is beyond the bound.";

report::Html study_section(const Study& study, const std::string& key) {
  report::Html html =
      element("h3", study.name) + note(heading_of(study, study.main())) + time_bars(study.main());
  report::Html tables = note(key);
  study.for_each([&](const Measurement& measurement, bool /*is_sweep*/) {
    tables += element("p", heading_of(study, measurement)) + to_html(variant_table(measurement)) +
              report::bullet_list(yardsticks(measurement));
  });
  const report::Html details = output_details(study.main());
  return html +
         element("div", size_curves(study) + work_group_curves(study), {{"class", "columns"}}) +
         (std::ranges::any_of(study.main().rows,
                              [](const Row& row) { return row.detail != nullptr; })
              ? folded("Its pixels and errors", note(error_map_key) + details)
              : report::Html()) +
         folded("Every figure", tables);
}

} // namespace

report::Html note(const std::string& text) { return element("p", text, {{"class", "note"}}); }

report::Html verdict_box(const std::string& source, const Conclusions& conclusions) {
  report::Html lines;
  for (const Finding& line : conclusions.verdict) {
    lines += finding_item(line);
  }
  report::Html html =
      element("div",
              element("div", source, {{"class", "note"}}) + element("h3", conclusions.headline) +
                  element("ul", lines, {{"style", "margin: 0"}}),
              {{"class", "verdict"}});
  for (const std::string& warning : conclusions.warnings) {
    html += element("p", warning, {{"class", "warning"}});
  }
  return html;
}

report::Html device_sections(const DeviceResults& results, const std::string& prefix) {
  const auto heading = [&](const std::string& title) { return element("h2", prefix + title); };
  report::Html html =
      heading("Why") + findings_section(results) + heading("Measurements") +
      note("Each bar is the median time on the device, from OpenCL's profiling events. These are "
           "the words in their names:") +
      element("div", report::fact_list(terms_in(results)), {{"style", "font-size: .85rem"}});
  for (const Study& study : results.studies) {
    html += study_section(study, table_key(results));
  }
  if (const std::vector<std::string> reasons = skip_reasons(results); !reasons.empty()) {
    html += heading("Skipped") + report::bullet_list(reasons);
  }
  return html + heading("Device") + report::fact_list(device_facts(results));
}

std::string to_page(const Comparison& comparison) {
  report::Html body;
  for (const DeviceResults& results : comparison.devices) {
    body += answer_section(results);
  }
  for (const DeviceResults& results : comparison.devices) {
    body +=
        device_sections(results, comparison.devices.size() > 1 ? results.device.name + ": " : "");
  }
  body += element("h2", "To reproduce this") + report::code_block(comparison.command) +
          note(fmt::format("Measured on {}.",
                           comparison.input.empty() ? "a generated image" : comparison.input));
  return report::page("Images or buffers?", body);
}

} // namespace texel::compare
