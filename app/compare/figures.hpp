#pragma once

// The charts and pictures of a study. Each is empty if nothing was measured for it.

#include "compare/results.hpp"
#include "report/html.hpp"

namespace texel::compare {

/// Each variant's time by stage, and OpenCV's.
report::Html time_bars(const Measurement& measurement);
report::Html size_curves(const Study& study);
report::Html work_group_curves(const Study& study);
/// Crops and error maps of the leading variants, the least accurate one and the first wrong ones.
report::Html output_details(const Measurement& measurement);

} // namespace texel::compare
