#pragma once

#include "compare/conclusions.hpp"

namespace texel::compare {

/// What each single difference between variants is worth, from the largest size of each study.
std::vector<Finding> findings_of(const DeviceResults& results);

} // namespace texel::compare
