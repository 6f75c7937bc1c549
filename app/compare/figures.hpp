#pragma once

// The charts and pictures of a study. Each is empty if nothing was measured for it.

#include "compare/conclusions.hpp"
#include "report/charts.hpp"

namespace texel::compare {

/// A line of the chart that answers the question, for a pair of an image and a buffer.
report::EstimateGroup pair_estimates(const Pair& pair);
report::Html answer_chart(const std::vector<report::EstimateGroup>& pairs);

/// Each variant's time, and OpenCV's.
report::Html time_bars(const Measurement& measurement);
report::Html size_curves(const Study& study);
report::Html work_group_curves(const Study& study);
/// Crops and error maps of the leading variants, the least accurate one and the first wrong ones.
report::Html output_details(const Measurement& measurement);

} // namespace texel::compare
