#pragma once

#include "codec/frame.hpp"

namespace texel {

/// RGB, or RGBA if any entry is not opaque.
Format format_of(const Palette& palette);

/// The entries as a row of RGBA pixels.
MutableView row_of(Palette& palette);

/// Gives each RGB or RGBA pixel its entry; an index past the end is black. The indices may
/// lie at the end of the very rows that are filled.
void expand_indices(View indices, const Palette& palette, MutableView pixels);

/// Finds each colour's nearest entry.
class PaletteSearch {
public:
  explicit PaletteSearch(Palette palette) : palette_(std::move(palette)) {}

  /// Takes 8-bit RGB or RGBA.
  void to_indices(View pixels, MutableView indices);

private:
  using Colour = Palette::value_type;
  struct Found {
    Colour colour{};
    int index = -1;
  };
  int nearest(Colour colour) const;

  Palette palette_;
  std::vector<Found> recent_ = std::vector<Found>(1 << 16);
};

} // namespace texel
