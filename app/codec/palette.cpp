#include "codec/palette.hpp"

#include "codec/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace texel {

Format format_of(const Palette& palette) {
  return {std::ranges::all_of(palette, [](const auto& entry) { return entry[3] == 255; }) ? 3 : 4};
}

MutableView row_of(Palette& palette) {
  return view_of(palette.data(), {{static_cast<int>(palette.size()), 1}, {4}}, 4 * palette.size());
}

void expand_indices(View indices, const Palette& palette, MutableView pixels) {
  Palette entries = palette;
  entries.resize(256, {0, 0, 0, 255});
  const auto expand = [&](auto channels) {
    for (int y = 0; y < pixels.shape.size.height; ++y) {
      std::byte* pixel = pixels.row(y);
      for (const std::uint8_t index : samples_of(indices, y)) {
        std::memcpy(pixel, entries[index].data(), channels);
        pixel += channels;
      }
    }
  };
  // A constant count spares a call for each pixel.
  if (pixels.shape.format.has_alpha()) {
    expand(std::integral_constant<std::size_t, 4>{});
  } else {
    expand(std::integral_constant<std::size_t, 3>{});
  }
}

int PaletteSearch::nearest(Colour colour) const {
  // Colour counts as far as it shows.
  const auto distance = [&](const Colour& entry) {
    const auto square = [](std::int64_t difference) { return difference * difference; };
    std::int64_t sum = 3 * square(255 * (entry[3] - colour[3]));
    for (int c = 0; c < 3; ++c) {
      sum += square(entry[c] * entry[3] - colour[c] * colour[3]);
    }
    return sum;
  };
  std::pair best{distance(palette_.front()), 0};
  for (int index = 1; index < std::ssize(palette_); ++index) {
    best = std::min(best, {distance(palette_[index]), index});
  }
  return best.second;
}

void PaletteSearch::to_indices(View pixels, MutableView indices) {
  const int channels = pixels.shape.format.channels;
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    const std::uint8_t* pixel = samples_of(pixels, y).data();
    for (std::uint8_t& index : samples_of(indices, y)) {
      const Colour colour{pixel[0], pixel[1], pixel[2],
                          channels == 4 ? pixel[3] : std::uint8_t{255}};
      Found& found = recent_[std::bit_cast<std::uint32_t>(colour) * 0x9e3779b1U >> 16];
      if (found.index < 0 || found.colour != colour) {
        found = {colour, nearest(colour)};
      }
      index = found.index;
      pixel += channels;
    }
  }
}

} // namespace texel
