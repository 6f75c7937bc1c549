#include "codec/gif/palette.hpp"

#include "codec/samples.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace texel {
namespace {

using Levels = std::array<int, 3>;

bool is_transparent(const std::uint8_t* pixel, int channels) {
  return channels == 4 && pixel[3] < 128;
}

/// Calls `visit(pixel, number)` on each opaque pixel until it returns false.
template <typename Visit> bool all_opaque_pixels(View pixels, Visit visit) {
  const int channels = pixels.shape.format.channels;
  std::size_t number = 0;
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    const auto row = samples_of(pixels, y);
    for (std::size_t x = 0; x < row.size(); x += channels, ++number) {
      if (!is_transparent(&row[x], channels) && !visit(&row[x], number)) {
        return false;
      }
    }
  }
  return true;
}

bool index_exactly(View pixels, IndexedImage& image) {
  constexpr int slot_bits = 12;
  std::vector<std::int16_t> slots(1 << slot_bits, -1);
  return all_opaque_pixels(pixels, [&](const std::uint8_t* pixel, std::size_t number) {
    const PaletteColour colour = {pixel[0], pixel[1], pixel[2]};
    std::size_t slot =
        (pixel[0] << 16 | pixel[1] << 8 | pixel[2]) * 2654435761U >> (32 - slot_bits);
    while (slots[slot] >= 0 && image.palette[slots[slot]] != colour) {
      slot = (slot + 1) % slots.size();
    }
    if (slots[slot] < 0) {
      slots[slot] = static_cast<std::int16_t>(image.palette.size());
      image.palette.push_back(colour);
    }
    image.indices[number] = static_cast<std::uint8_t>(slots[slot]);
    return image.palette.size() <= 256;
  });
}

// Colours that agree in their top six bits share a cell.
constexpr std::size_t colour_cells = 1 << 18;
std::size_t cell_of(int red, int green, int blue) {
  return (red >> 2) << 12 | (green >> 2) << 6 | blue >> 2;
}

struct ColourSum {
  double count = 0;
  std::array<double, 3> levels{};

  double mean(int channel) const { return levels[channel] / count; }
};

std::vector<ColourSum> used_cells(View pixels) {
  std::vector<ColourSum> cells;
  std::vector<int> places(colour_cells, -1);
  all_opaque_pixels(pixels, [&](const std::uint8_t* pixel, std::size_t) {
    int& place = places[cell_of(pixel[0], pixel[1], pixel[2])];
    if (place < 0) {
      place = static_cast<int>(cells.size());
      cells.emplace_back();
    }
    cells[place].count += 1;
    for (int c = 0; c < 3; ++c) {
      cells[place].levels[c] += pixel[c];
    }
    return true;
  });
  return cells;
}

struct ColourBox {
  explicit ColourBox(std::span<ColourSum> members) : cells(members) {
    std::array<double, 3> squares{};
    for (const ColourSum& cell : cells) {
      total.count += cell.count;
      for (int c = 0; c < 3; ++c) {
        total.levels[c] += cell.levels[c];
        squares[c] += cell.levels[c] * cell.mean(c);
      }
    }
    for (int c = 0; c < 3; ++c) {
      const double spread = squares[c] - total.levels[c] * total.mean(c);
      if (spread > error) {
        error = spread;
        widest = c;
      }
    }
  }

  std::span<ColourSum> cells;
  ColourSum total;
  int widest = 0;
  double error = 0; ///< The sum of squared distances from the mean, along `widest`.
};

/// Splits the box with the largest error at its mean, until the palette is full.
void add_cut_colours(View pixels, std::vector<PaletteColour>& palette) {
  std::vector<ColourSum> cells = used_cells(pixels);
  std::vector<ColourBox> boxes{ColourBox(cells)};
  while (palette.size() + boxes.size() < 256) {
    ColourBox& worst = *std::ranges::max_element(boxes, {}, &ColourBox::error);
    const std::span all = worst.cells;
    const double mean = worst.total.mean(worst.widest);
    const auto middle = std::partition(all.begin(), all.end(), [&](const ColourSum& cell) {
      return cell.mean(worst.widest) < mean;
    });
    if (middle == all.begin() || middle == all.end()) {
      break;
    }
    worst = ColourBox({all.begin(), middle});
    boxes.emplace_back(std::span(middle, all.end()));
  }
  for (const ColourBox& box : boxes) {
    const auto level = [&](int c) {
      return static_cast<std::uint8_t>(std::lround(box.total.mean(c)));
    };
    palette.push_back({level(0), level(1), level(2)});
  }
}

int nearest_colour(const IndexedImage& image, const Levels& wanted) {
  int best = INT_MAX; // The squared distance, with the index in its low byte.
  for (int index = image.transparent + 1; index < std::ssize(image.palette); ++index) {
    int distance = 0;
    for (int c = 0; c < 3; ++c) {
      const int difference = wanted[c] - image.palette[index][c];
      distance += difference * difference;
    }
    best = std::min(best, distance << 8 | index);
  }
  return best & 0xff;
}

/// Floyd-Steinberg, with errors in sixteenths of a level.
void dither(View pixels, IndexedImage& image) {
  const auto [width, height] = pixels.shape.size;
  const int channels = pixels.shape.format.channels;
  std::vector<std::int16_t> nearest(colour_cells, -1);
  std::vector<Levels> errors(width + 2);
  std::vector<Levels> below(width + 2);
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* pixel = samples_of(pixels, y).data();
    for (int x = 0; x < width; ++x, pixel += channels) {
      if (is_transparent(pixel, channels)) {
        continue;
      }
      Levels wanted{};
      for (int c = 0; c < 3; ++c) {
        wanted[c] = std::clamp(pixel[c] + ((errors[x + 1][c] + 8) >> 4), 0, 255);
      }
      std::int16_t& index = nearest[cell_of(wanted[0], wanted[1], wanted[2])];
      if (index < 0) {
        index = static_cast<std::int16_t>(nearest_colour(image, wanted));
      }
      image.indices[std::size_t(y) * width + x] = static_cast<std::uint8_t>(index);
      for (int c = 0; c < 3; ++c) {
        // An error that no colour can pay back would grow into a streak.
        const int error = std::clamp(wanted[c] - image.palette[index][c], -24, 24);
        errors[x + 2][c] += 7 * error;
        below[x][c] += 3 * error;
        below[x + 1][c] += 5 * error;
        below[x + 2][c] += error;
      }
    }
    errors.swap(below);
    std::ranges::fill(below, Levels{});
  }
}

} // namespace

IndexedImage to_indexed(View pixels) {
  IndexedImage image{.indices = Bytes(pixels.shape.size.pixels())};
  std::size_t opaque = 0;
  all_opaque_pixels(pixels, [&](const std::uint8_t*, std::size_t) { return ++opaque > 0; });
  if (opaque < image.indices.size()) {
    image.transparent = 0;
    image.palette.emplace_back();
  }
  if (!index_exactly(pixels, image)) {
    image.palette.resize(image.transparent + 1);
    add_cut_colours(pixels, image.palette);
    dither(pixels, image);
  }
  return image;
}

} // namespace texel
