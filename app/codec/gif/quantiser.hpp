#pragma once

#include "codec/palette.hpp"

namespace texel {

// Both take RGBA whose pixels are opaque or all 0, and give at most one transparent entry.

/// Nothing if there are more colours than that.
std::optional<IndexedImage> index_exactly(View pixels, int colours);
/// Chooses so many colours, and dithers.
IndexedImage quantise(View pixels, int colours);

/// The mean squared error of the opaque pixels.
double error_of(const IndexedImage& image, View pixels);

} // namespace texel
