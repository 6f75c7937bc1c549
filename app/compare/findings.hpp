#pragma once

#include "compare/conclusions.hpp"

namespace texel::compare {

/// For each schedule of each operation, an image and a buffer that run the same arithmetic on the
/// same bytes, each in its fastest work-group.
std::vector<Pair> like_for_like(const DeviceResults& results);

/// What each single difference between variants is worth, from the largest size of each study.
std::vector<Finding> findings_of(const DeviceResults& results);

} // namespace texel::compare
