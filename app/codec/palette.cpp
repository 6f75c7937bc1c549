#include "codec/palette.hpp"

#include "codec/bytes.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

namespace texel {
namespace {

/// Colour counts as far as it shows.
std::array<int, 4> weighted(PaletteSearch::Colour colour) {
  const auto shown = [&](int c) { return (colour[c] * colour[3] + 127) / 255; };
  return {shown(0), shown(1), shown(2), colour[3]};
}

} // namespace

Format format_of(const Palette& palette) {
  return {std::ranges::all_of(palette, [](const auto& entry) { return entry[3] == 255; }) ? 3 : 4};
}

MutableView row_of(Palette& palette) {
  return view_of(palette.data(), {{static_cast<int>(palette.size()), 1}, {4}}, 4 * palette.size());
}

Bytes colours_of(const Palette& palette) {
  Bytes colours;
  for (const auto& entry : palette) {
    append(colours, ByteSpan(entry).first(3));
  }
  return colours;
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

PaletteSearch::PaletteSearch(const Palette& palette) {
  for (const Colour& entry : palette) {
    for (int c = 0; c < 4; ++c) {
      channels_[c].push_back(weighted(entry)[c]);
    }
  }
}

int PaletteSearch::nearest(Colour colour) const {
  const std::array<int, 4> wanted = weighted(colour);
  int best = INT_MAX; // The squared distance, with the index in its low byte.
  for (int index = 0; index < std::ssize(channels_[0]); ++index) {
    const auto square = [&](int c) {
      return (channels_[c][index] - wanted[c]) * (channels_[c][index] - wanted[c]);
    };
    best = std::min(best, (square(0) + square(1) + square(2) + 3 * square(3)) << 8 | index);
  }
  return best & 0xff;
}

void PaletteSearch::to_indices(View pixels, MutableView indices) {
  recent_.resize(1 << 16);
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
