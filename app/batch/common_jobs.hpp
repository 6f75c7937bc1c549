#pragma once

#include <texel/engine.hpp>

namespace texel::batch {

/// Builds the programs that decode JPEGs, and that scale, turn and sharpen the usual pictures.
void prepare_common_jobs(const Engine& engine);

} // namespace texel::batch
