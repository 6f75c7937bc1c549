#pragma once

#include "batch/reading.hpp"
#include "ops/effect.hpp"

namespace texel::batch {

/// All that the encoder is told of a result of this shape: what still holds of the source's frame.
Frame result_frame(const Frame& source, Shape shape, const Effect& effect, const Target& target,
                   const Recipe& recipe, Recoding recoding);

} // namespace texel::batch
