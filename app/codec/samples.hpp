#pragma once

// Small changes to samples that several formats need.

#include "core/sample_type.hpp"

#include <texel/image.hpp>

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

/// Turns 16-bit samples from big-endian to the machine's order, or back.
void swap_big_endian(std::span<std::uint8_t> samples);

/// Divides colour by alpha.
void unpremultiply(MutableView rows);

/// Copies between views that differ at most in channels: each target pixel gets the source's first.
void copy_leading_channels(View source, MutableView target);

} // namespace texel
