#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"

namespace texel::batch {

/// The recipe's pipelines with each trim made a crop, by reading the frame's own values through
/// the operations before it. The frames of an animation share the rectangle that holds them all.
std::vector<Pipeline> measure_trims(const Job& job, int frame, const Context& context,
                                    const RunOptions& device);

} // namespace texel::batch
