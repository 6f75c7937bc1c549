#pragma once

// The tile schedule's large medians, which sort each tile once and do not search each
// neighbourhood.

#include "plan/launches.hpp"

namespace texel {

/// Whether the step is a median that is too wide for a sorting network.
bool is_large_median(const Step& step);
std::size_t large_median_local_bytes(Size work_group);
void add_large_median(const Dispatch& dispatch);

} // namespace texel
