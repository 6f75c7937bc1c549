#pragma once

#include "ops/step.hpp"

namespace texel {

Steps lower_resize(const Operation& operation, Shape source);
Steps lower_cover(const Operation& operation, Shape source);
Steps lower_pad(const Operation& operation, Shape source);
Steps lower_zoom(const Operation& operation, Shape source);
Steps lower_resample(const Operation& operation, Shape source);
Steps lower_crop(const Operation& operation, Shape source);
Steps lower_flip(const Operation& operation, Shape source);
Steps lower_orient(const Operation& operation, Shape source);
Steps lower_rotate(const Operation& operation, Shape source);
Steps lower_affine(const Operation& operation, Shape source);

} // namespace texel
