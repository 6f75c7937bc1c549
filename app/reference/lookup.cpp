#include "reference/functions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel::reference {
namespace {

/// Two neighbouring entries, and the share of each.
std::array<std::pair<int, double>, 2> neighbours_at(double position, int count) {
  position = std::clamp(position, 0.0, count - 1.0);
  const int first = static_cast<int>(position);
  return {{{first, 1 - (position - first)}, {std::min(first + 1, count - 1), position - first}}};
}

/// Without doubling the last pixel.
int reflected(int index, int size) {
  while (index >= size && size > 1) {
    index = std::abs(2 * (size - 1) - index);
  }
  return std::min(index, size - 1);
}

std::vector<long> equalising_table(const Picture& source, Rect cell, double clip) {
  const Depth depth = source.shape.format.depth;
  const long bins = bin_of(1, depth) + 1;
  std::vector<long> counts(bins);
  for (int y = cell.y; y < cell.bottom(); ++y) {
    for (int x = cell.x; x < cell.right(); ++x) {
      ++counts[grey_bin_of(source.at(reflected(x, source.width()), reflected(y, source.height())),
                           depth)];
    }
  }
  const long area = cell.size().pixels();
  const long limit = clip > 0 ? std::max(1L, static_cast<long>(clip * static_cast<double>(area) /
                                                               static_cast<double>(bins)))
                              : area;
  long excess = 0;
  for (long& count : counts) {
    excess += std::max(0L, count - limit);
    count = std::min(count, limit);
  }
  for (long& count : counts) {
    count += excess / bins;
  }
  for (long given = 0; given < excess % bins; ++given) {
    ++counts[given * (bins / (excess % bins))];
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (long& count : counts) {
    count = (2 * count * (bins - 1) + area) / (2 * area);
  }
  return counts;
}

auto neighbours_in(const ColourTable::Grid& grid, const Pixel& pixel, std::size_t lane) {
  const double share = (pixel.at(lane) - grid.lowest.at(lane)) /
                       (1.0 * grid.highest.at(lane) - grid.lowest.at(lane));
  return neighbours_at(share * (grid.side - 1), grid.side);
}

Pixel through_curves(const ColourTable::Grid& curves, const Pixel& pixel) {
  Pixel result{0, 0, 0, pixel[3]};
  for (std::size_t lane = 0; lane < 3; ++lane) {
    for (const auto& [index, share] : neighbours_in(curves, pixel, lane)) {
      result[lane] += share * curves.entries[index][lane];
    }
  }
  return result;
}

Pixel through_cube(const ColourTable::Grid& cube, const Pixel& pixel) {
  Pixel result{0, 0, 0, pixel[3]};
  for (const auto& [red, red_share] : neighbours_in(cube, pixel, 0)) {
    for (const auto& [green, green_share] : neighbours_in(cube, pixel, 1)) {
      for (const auto& [blue, blue_share] : neighbours_in(cube, pixel, 2)) {
        const ColourTable::Rgb& entry = cube.entries[(blue * cube.side + green) * cube.side + red];
        add_scaled(result, {entry[0], entry[1], entry[2], 0}, red_share * green_share * blue_share);
      }
    }
  }
  return result;
}

} // namespace

Picture apply(const op::Clahe& clahe, Given given) {
  const Picture& source = given.source;
  const Depth depth = source.shape.format.depth;
  const int cells = clahe.tiles;
  const bool divides = source.width() % cells == 0 && source.height() % cells == 0;
  const auto padded = [&](int side) { return divides ? side : side + cells - side % cells; };
  const int width = padded(source.width()) / cells;
  const int height = padded(source.height()) / cells;
  std::vector<std::vector<long>> tables;
  tables.reserve(std::size_t{1} * cells * cells);
  for (int cell = 0; cell < cells * cells; ++cell) {
    tables.push_back(equalising_table(
        source, {cell % cells * width, cell / cells * height, width, height}, clahe.clip));
  }
  return generate(source.shape, [&](int x, int y) {
    Pixel pixel = source.at(x, y);
    double grey = 0;
    for (const auto& [row, row_share] : neighbours_at(1.0 * y / height - 0.5, cells)) {
      for (const auto& [column, share] : neighbours_at(1.0 * x / width - 0.5, cells)) {
        grey += row_share * share *
                static_cast<double>(tables[row * cells + column][grey_bin_of(pixel, depth)]);
      }
    }
    add_scaled(pixel, {1, 1, 1, 0}, grey / static_cast<double>(bin_of(1, depth)) - luma(pixel));
    return pixel;
  });
}

Picture apply(const op::Lut& lut, Given given) {
  Picture result = transform(given.source, [&table = *lut.table](Pixel pixel) {
    pixel = table.curves.side > 0 ? through_curves(table.curves, pixel) : pixel;
    return table.cube.side > 0 ? through_cube(table.cube, pixel) : pixel;
  });
  result.shape.format.channels = result.shape.format.has_alpha() ? 4 : 3;
  return result;
}

} // namespace texel::reference
