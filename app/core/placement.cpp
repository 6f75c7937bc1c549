#include "core/placement.hpp"

#include "core/orientation.hpp"

#include <algorithm>
#include <cmath>

namespace texel {

Affine composed(const Affine& outer, const Affine& inner) {
  Affine both{};
  for (const std::size_t row : {0, 3}) {
    for (const std::size_t column : {0, 1, 2}) {
      both[row + column] = outer[row] * inner[column] + outer[row + 1] * inner[3 + column];
    }
    both[row + 2] += outer[row + 2];
  }
  return both;
}

Affine inverse_of(const Affine& map) {
  const auto [a, b, c, d, e, f] = map;
  Affine inverse = {e, -b, b * f - e * c, -d, a, d * c - a * f};
  for (double& value : inverse) {
    value /= a * e - b * d;
  }
  return inverse;
}

Window Placement::window(Size result) const {
  const double across = to_source[0] * result.width + to_source[1] * result.height;
  const double down = to_source[3] * result.width + to_source[4] * result.height;
  return {to_source[2] + std::min(across, 0.0), to_source[5] + std::min(down, 0.0),
          std::abs(across), std::abs(down)};
}

int Placement::orientation() const {
  const Orientation wanted{to_source[0] + to_source[1] < 0, to_source[3] + to_source[4] < 0,
                           to_source[0] == 0};
  int exif = 1;
  while (orientation_of(exif) != wanted) {
    ++exif;
  }
  return exif;
}

} // namespace texel
