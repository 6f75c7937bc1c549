#include "compare/conclusions.hpp"
#include "compare/figures.hpp"
#include "compare/formats.hpp"
#include "compare/tables.hpp"

#include <fmt/core.h>

namespace texel::compare {
namespace {

using report::element;

report::Html note(const std::string& text) { return element("p", text, {{"class", "note"}}); }

report::Html verdict_box(const DeviceResults& results) {
  const Conclusions conclusions = conclude(results);
  report::Html html = element("div",
                              element("div", results.device.name, {{"class", "note"}}) +
                                  element("h3", conclusions.headline) + conclusions.verdict,
                              {{"class", "verdict"}});
  for (const std::string& warning : conclusions.warnings) {
    html += element("p", warning, {{"class", "warning"}});
  }
  return html;
}

report::Html findings_section(const DeviceResults& results) {
  report::Html items;
  report::Table pairs{
      {{"question"}, {"operation"}, {"first"}, {"ms", true}, {"second"}, {"ms", true}, {""}}};
  for (const Finding& finding : conclude(results).findings) {
    items += element("li", element("strong", finding.title + ": ") + finding.text);
    for (const Pair& pair : finding.pairs) {
      pairs.rows.push_back({finding.topic, pair.operation, label_of(pair.first.variant),
                            report::three_digits(pair.first_ms().median),
                            label_of(pair.second.variant),
                            report::three_digits(pair.second_ms().median),
                            is_tie(pair.first_ms(), pair.second_ms()) ? "tie" : ""});
    }
  }
  return element("ul", items) +
         (pairs.rows.empty() ? report::Html() : folded("The pairs behind these", to_html(pairs)));
}

report::Html study_section(const Study& study, const std::string& key) {
  report::Html html =
      element("h3", study.name) + note(heading_of(study, study.main())) + time_bars(study.main());
  report::Html tables = note(key);
  study.for_each([&](const Measurement& measurement, bool /*is_sweep*/) {
    tables += element("p", heading_of(study, measurement)) + to_html(variant_table(measurement)) +
              report::bullet_list(yardsticks(measurement));
  });
  return html +
         element("div", size_curves(study) + work_group_curves(study), {{"class", "columns"}}) +
         output_details(study.main()) + folded("Every figure", tables);
}

report::Html device_sections(const DeviceResults& results, bool is_one_of_several) {
  const auto heading = [&](const std::string& title) {
    return element("h2", is_one_of_several ? results.device.name + ": " + title : title);
  };
  report::Html html =
      heading("Why") + findings_section(results) + heading("Measurements") +
      note("Bars are medians of OpenCL profiling events. In an error map, black to blue is "
           "rounding, amber is more than half a level, and red is beyond the bound.");
  for (const Study& study : results.studies) {
    html += study_section(study, table_key(results));
  }
  if (const std::vector<std::string> reasons = skip_reasons(results); !reasons.empty()) {
    html += heading("Skipped") + report::bullet_list(reasons);
  }
  return html + heading("Device") + report::fact_list(device_facts(results));
}

} // namespace

std::string to_page(const Comparison& comparison) {
  report::Html body;
  for (const DeviceResults& results : comparison.devices) {
    body += verdict_box(results);
  }
  for (const DeviceResults& results : comparison.devices) {
    body += device_sections(results, comparison.devices.size() > 1);
  }
  body += element("h2", "To reproduce this") + report::code_block(comparison.command) +
          note(fmt::format("Measured on {}.",
                           comparison.input.empty() ? "a generated image" : comparison.input));
  return report::page("Images or buffers?", body);
}

} // namespace texel::compare
