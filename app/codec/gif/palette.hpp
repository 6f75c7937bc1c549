#pragma once

#include "platform/io.hpp"

#include <texel/image.hpp>

#include <array>

namespace texel {

using PaletteColour = std::array<std::uint8_t, 3>;

struct IndexedImage {
  std::vector<PaletteColour> palette; ///< At most 256 entries.
  int transparent = -1;               ///< The index of pixels less than half opaque, if any.
  Bytes indices;
};

/// Takes 8-bit RGB or RGBA. Colours are exact if they fit; else they are chosen by median cut, and
/// dithered.
IndexedImage to_indexed(View pixels);

} // namespace texel
