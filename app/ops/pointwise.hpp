#pragma once

#include "ops/step.hpp"

namespace texel {

/// Runs kernels/ops/NAME.cl on the operation's numbers. It treats red, green and blue alike.
Steps lower_per_sample(const Operation& operation, Shape source);
/// The same for a function that tells the colours apart.
Steps lower_per_pixel(const Operation& operation, Shape source);

Steps lower_invert(const Operation& operation, Shape source);
Steps lower_curve(const Operation& operation, Shape source);
Steps lower_saturation(const Operation& operation, Shape source);
Steps lower_gray(const Operation& operation, Shape source);
Steps lower_threshold(const Operation& operation, Shape source);
Steps lower_equalize(const Operation& operation, Shape source);
Steps lower_normalize(const Operation& operation, Shape source);
Steps lower_flatten(const Operation& operation, Shape source);
Steps lower_to_depth(const Operation& operation, Shape source);
Steps lower_to_channels(const Operation& operation, Shape source);

/// A step that only stores the pixels in another format; none if the format is the same.
Steps reformat(Shape source, Format format);

/// The narrowest format that holds both the image and the colour.
Format holding(Format format, Colour colour);

} // namespace texel
