#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"

namespace texel::batch {

/// Gives the memory for a result, once its shape is known.
using RoomFor = std::function<MutableView(Shape)>;

/// Takes one frame of a job's input through the recipe's first pipeline, into memory.
void load_frame(const Job& job, const Context& context, const RoomFor& room_for);

} // namespace texel::batch
