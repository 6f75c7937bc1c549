#pragma once

#include "core/image_memory.hpp"

#include <texel/variant.hpp>

namespace texel {

/// How a memory object on the device holds its pixels.
struct Storage {
  enum class Kind : std::uint8_t { packed, planar, image };
  enum class Sample : std::uint8_t { u8, u16, f32, f16 };

  Kind kind = Kind::packed;
  Sample sample = Sample::u8;
  int channels = 4; ///< With four, grey fills red, green and blue.

  constexpr std::size_t sample_size() const {
    return sample == Sample::f16 ? 2 : sample_bytes(static_cast<Depth>(sample));
  }
  constexpr std::size_t pixel_size() const { return channels * sample_size(); }
  /// Samples from one pixel to the next.
  constexpr int step() const { return kind == Kind::planar ? 1 : channels; }
  bool operator==(const Storage&) const = default;
};

constexpr Storage storage_of(Layout layout, Format format) {
  using enum Storage::Kind;
  const auto own = static_cast<Storage::Sample>(format.depth);
  switch (layout) {
  case Layout::image:
    return {image, own};
  case Layout::image_half:
    return {image, Storage::Sample::f16};
  case Layout::image_float:
    return {image, Storage::Sample::f32};
  case Layout::buffer_rgba:
    return {packed, own};
  case Layout::buffer_float4:
    return {packed, Storage::Sample::f32};
  case Layout::planar:
    return {format.channels > 1 ? planar : packed, own, format.channels};
  default:
    return {packed, own, format.channels};
  }
}

struct Surface {
  Storage storage;
  Size size;

  /// Of a buffer that the engine allocates. Its rows are padded, so that each starts with a whole
  /// quad.
  constexpr std::size_t pitch() const {
    constexpr std::size_t widest_load = 16;
    return in_multiples(size.width * storage.sample_size() * storage.step(), widest_load);
  }
  /// Of the pixels alone.
  constexpr std::size_t bytes() const { return size.pixels() * storage.pixel_size(); }
  constexpr std::size_t allocated_bytes() const {
    return storage.kind == Storage::Kind::image
               ? bytes()
               : pitch() * size.height * (storage.channels / storage.step());
  }
  bool operator==(const Surface&) const = default;
};

} // namespace texel
