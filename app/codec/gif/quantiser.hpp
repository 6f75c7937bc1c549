#pragma once

#include "codec/frame.hpp"

namespace texel {

struct IndexedImage {
  Palette palette; ///< At most one entry is transparent, and the others are opaque.
  Image indices;
};

// Both take RGBA whose pixels are opaque or all 0.

/// Nothing if there are more than 256 colours.
std::optional<IndexedImage> index_exactly(View pixels);
/// Chooses so many colours, and dithers.
IndexedImage quantise(View pixels, int colours);

/// The mean squared error of the opaque pixels.
double error_of(const IndexedImage& image, View pixels);

} // namespace texel
