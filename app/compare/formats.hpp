#pragma once

// The forms that a comparison is written in.

#include "compare/conclusions.hpp"
#include "report/html.hpp"

namespace texel::compare {

/// Release 0.1 wrote no version, which counts as 1.
constexpr int json_format_version = 2;

/// For a terminal, with the verdict last.
std::string to_text(const Comparison& comparison);
std::string to_json(const Comparison& comparison);
/// The JSON's `rows`.
std::string to_csv(const Comparison& comparison);
/// One self-contained page, with the verdict first.
std::string to_page(const Comparison& comparison);

// Parts of those, which saved runs are shown with too.
std::string verdict_text(const Conclusions& conclusions);
/// Small print.
report::Html note(const std::string& text);
/// `source` says whose verdict it is.
report::Html verdict_box(const std::string& source, const Conclusions& conclusions);
/// The findings, the measurements and the device, under headings that start with `prefix`.
report::Html device_sections(const DeviceResults& results, const std::string& prefix);

} // namespace texel::compare
