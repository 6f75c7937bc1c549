#pragma once

#include "batch/context.hpp"

namespace texel::batch {

/// Crops, scales and turns the result's gain map and mattes as its picture was.
void move_companions(Frame& result, const Context& context, const RunOptions& device);

} // namespace texel::batch
