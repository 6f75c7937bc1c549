#pragma once

#include "codec/frame.hpp"

namespace texel {

struct IndexedImage {
  Palette palette;
  Image indices;
};

/// RGB, or RGBA if any entry is not opaque.
Format format_of(const Palette& palette);

/// The entries as a row of RGBA pixels.
MutableView row_of(Palette& palette);

/// Each entry's red, green and blue, as PNG and GIF store them.
Bytes colours_of(const Palette& palette);

/// Gives each RGB or RGBA pixel its entry; an index past the end is black. The indices may
/// lie at the end of the very rows that are filled.
void expand_indices(View indices, const Palette& palette, MutableView pixels);

/// Finds each colour's nearest entry.
class PaletteSearch {
public:
  using Colour = Palette::value_type;

  explicit PaletteSearch(const Palette& palette);

  int nearest(Colour colour) const;
  /// Takes 8-bit RGB or RGBA.
  void to_indices(View pixels, MutableView indices);

private:
  struct Found {
    Colour colour{};
    int index = -1;
  };

  std::array<std::vector<int>, 4> channels_; ///< Of the entries, with colour weighted by alpha.
  std::vector<Found> recent_;
};

} // namespace texel
