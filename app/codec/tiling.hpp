#pragma once

#include <texel/image.hpp>

#include <vector>

namespace texel {

/// The levels of a pyramid, and how each is cut into tiles.
struct Tiling {
  int side = 0;
  int overlap = 0;          ///< A tile also holds so many pixels of each neighbour.
  std::vector<Size> levels; ///< The whole image first.

  /// Halves are rounded up, down to one pixel.
  static Tiling of_deep_zoom(Size size, int side, int overlap);
  /// Halves are rounded down, until one tile holds the image.
  static Tiling of_tiff(Size size, int side);

  /// The columns and rows of tiles.
  Size grid(std::size_t level) const;
  Rect tile(std::size_t level, int column, int row) const;
};

} // namespace texel
