#pragma once

// The tile schedule's large medians, which sort each tile once and do not search each window.

#include "plan/launches.hpp"

namespace texel {

/// Whether the tile schedule runs the step by `add_large_median`.
bool is_large_median(const Step& step);
std::size_t large_median_local_bytes(Size work_group);
/// `program` has `fetch` and `write_target` already.
void add_large_median(Job& job, const PassPlacement& placement, ProgramText program);

} // namespace texel
