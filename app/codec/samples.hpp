#pragma once

// Small changes to samples that several formats need.

#include "core/sample_type.hpp"
#include "platform/io.hpp"

#include <texel/image.hpp>

#include <algorithm>
#include <bit>
#include <span>

namespace texel {

template <typename Sample = std::uint8_t> std::span<Sample> samples_of(MutableView view, int y) {
  return {reinterpret_cast<Sample*>(view.row(y)), view.shape.row_bytes() / sizeof(Sample)};
}
template <typename Sample = std::uint8_t> std::span<const Sample> samples_of(View view, int y) {
  return {reinterpret_cast<const Sample*>(view.row(y)), view.shape.row_bytes() / sizeof(Sample)};
}

/// Rows that a library owns.
MutableView view_of(void* data, Shape shape, std::size_t stride);

/// Maps 0..`from` onto 0..`to`, to the nearest. Values past `from` give `to`.
constexpr std::uint32_t rescaled(std::uint64_t value, std::uint64_t from, std::uint64_t to) {
  return static_cast<std::uint32_t>(value >= from ? to : (value * to + from / 2) / from);
}
/// The same for every sample of an 8-bit or 16-bit image.
void rescale_samples(MutableView rows, std::uint32_t from, std::uint32_t to);

/// Maps video's range, where 8-bit black is 16 and white 235, onto the full one. Alpha stays.
void expand_narrow_range(MutableView rows);

/// Writes each 8-bit or 16-bit sample as a float. They may lie at the end of the rows filled.
void widen_to_floats(View samples, MutableView floats);

/// Appends a row as fields of `bits`, from the high bit down, and fills the last byte with zeros.
/// White becomes `maximum`; with 0, as for indices, the samples stay as they are.
void append_packed(Bytes& packed, View row, int bits, std::uint32_t maximum);
/// The fewest of 1, 2, 4 and 8 bits that tell so many values apart.
constexpr int packed_bits_for(std::size_t values) {
  return static_cast<int>(std::bit_ceil(std::max<std::size_t>(std::bit_width(values - 1), 1)));
}

inline void fill_with_zeros(MutableView area) {
  for (int y = 0; y < area.shape.size.height; ++y) {
    std::ranges::fill(samples_of(area, y), 0);
  }
}

/// Asks the cache for a row a little below `y`. The processor does not foresee the rows of a tile,
/// which lie far apart.
inline void prefetch_below(View rows, int y) {
  constexpr int rows_ahead = 4;
  constexpr std::size_t cache_line = 64;
  const std::size_t bytes = rows.shape.row_bytes();
  if (y + rows_ahead < rows.shape.size.height && rows.stride > std::ptrdiff_t(bytes)) {
    for (std::size_t at = 0; at < bytes; at += cache_line) {
      __builtin_prefetch(rows.row(y + rows_ahead) + at);
    }
  }
}

inline void invert_bytes(std::span<std::uint8_t> bytes) {
  for (std::uint8_t& byte : bytes) {
    byte = ~byte;
  }
}

/// Turns 16-bit samples from big-endian to the machine's order, or back.
void swap_big_endian(std::span<std::uint8_t> samples);

/// Light that covers nothing, such as a glow, has no colour to divide out. It gets this much
/// alpha, which filters still weigh and nothing shows.
constexpr float alpha_of_glow = 0x1p-20F;

/// Divides colour by alpha.
void unpremultiply(MutableView rows);

/// Copies one channel between views of the same size and depth.
void copy_channel(View from, int source, MutableView to, int target);

/// Copies between views that differ at most in channels: each target pixel gets the source's first.
void copy_leading_channels(View source, MutableView target);

} // namespace texel
