#pragma once

#include "ops/step.hpp"

namespace texel {

Steps lower_blur(const Operation& operation, Shape source);
Steps lower_sharpen(const Operation& operation, Shape source);
Steps lower_box(const Operation& operation, Shape source);
Steps lower_extreme(const Operation& operation, Shape source); ///< erode and dilate
Steps lower_median(const Operation& operation, Shape source);
Steps lower_bilateral(const Operation& operation, Shape source);
/// Runs kernels/ops/NAME.cl over 3x3 pixels, on the operation's numbers. It treats red, green and
/// blue alike, and does not weight them by alpha.
Steps lower_stencil(const Operation& operation, Shape source);
Steps lower_convolve(const Operation& operation, Shape source);
Steps lower_user_kernel(const Operation& operation, Shape source);

} // namespace texel
