#pragma once

// What the terminal and the page both show.

#include "compare/results.hpp"
#include "report/table.hpp"

namespace texel::compare {

/// "--blur 2 on 800x600 8-bit RGB"
std::string heading_of(const Study& study, const Measurement& measurement);
/// "buffer/manual/tile 16x16"; the strip schedule has no work-group to show.
std::string label_of(const Variant& variant);
/// "buffer/manual/tile", or a user's kernel, without the work-group.
std::string name_of(const Row& row);
std::string label_of(const Row& row);
std::string label_of(const Skipped& skipped);
/// "OpenCV GaussianBlur, 2 threads"
std::string label_of(const Baseline& baseline);

/// Milliseconds, to about three digits.
std::string shown(const Summary& time);

report::Table variant_table(const Measurement& measurement);
/// What the columns of that table mean.
std::string table_key(const DeviceResults& results);
/// A sentence for the copy and one for OpenCV.
std::vector<std::string> yardsticks(const Measurement& measurement);
/// A sentence for each reason, which names its variants.
std::vector<std::string> skip_reasons(const DeviceResults& results);

std::vector<std::pair<std::string, std::string>> device_facts(const DeviceResults& results);

} // namespace texel::compare
