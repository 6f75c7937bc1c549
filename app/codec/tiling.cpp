#include "codec/tiling.hpp"

#include <algorithm>

namespace texel {

Tiling Tiling::of_deep_zoom(Size size, int side, int overlap) {
  Tiling tiling{side, overlap, {size}};
  while (size.pixels() > 1) {
    size = tiling.levels.emplace_back((size.width + 1) / 2, (size.height + 1) / 2);
  }
  return tiling;
}

Tiling Tiling::of_tiff(Size size, int side) {
  Tiling tiling{side, 0, {size}};
  while (std::max(size.width, size.height) > side && std::min(size.width, size.height) > 1) {
    size = tiling.levels.emplace_back(size.width / 2, size.height / 2);
  }
  return tiling;
}

Size Tiling::grid(std::size_t level) const {
  const auto [width, height] = levels.at(level);
  return {(width + side - 1) / side, (height + side - 1) / side};
}

Rect Tiling::tile(std::size_t level, int column, int row) const {
  const auto [width, height] = levels.at(level);
  const int left = std::max(column * side - overlap, 0);
  const int top = std::max(row * side - overlap, 0);
  return {left, top, std::min((column + 1) * side + overlap, width) - left,
          std::min((row + 1) * side + overlap, height) - top};
}

} // namespace texel
