#pragma once

// Generated 8-bit pictures, each made to show something about scaling or filtering.

#include "ops/operation.hpp"

namespace texel::samples {

/// Grey rings that get finer outwards, down to two pixels a cycle at the middle of each side.
/// Shrinking it shows aliasing as rings that the original does not have.
Image zone_plate(int side);

/// RGB, 640x400: colour patches, ramps, fine lines and text of several sizes.
Image chart();

/// RGBA discs that fade out. Fully transparent pixels hold pure green, which shows as a fringe if
/// a filter does not weight colour by alpha.
Image soft_alpha(Size size);

/// RGB: ray-traced spheres on a chequered floor.
Image scene(Size size);

/// A cube of colours that cools the shadows and warms the lights, as in images/look.cube.
op::Lut warm_look();

} // namespace texel::samples
