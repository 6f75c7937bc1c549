#pragma once

// The number types of OpenCL C, and pixels held in them.

#include "compute/workshop.hpp"
#include "reference/reference.hpp"

namespace texel::compare {

enum class Scalar : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };

/// A scalar or a vector, such as `uchar4`.
struct Element {
  Scalar scalar = Scalar::u8;
  int lanes = 1;

  /// A vector of three takes the room of four.
  int stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  bool is_whole() const { return scalar < Scalar::f16; }
  auto operator<=>(const Element&) const = default;
};

std::size_t bytes_of(Scalar scalar);
std::string to_string(Element element);
/// Nothing unless it is one of the language's own names.
std::optional<Element> element_named(std::string_view type);

/// Nothing if a whole type cannot hold one of the numbers.
std::optional<workshop::Bytes> packed(Scalar scalar, std::span<const double> numbers);

/// How a kernel's source or result holds its pixels.
struct Encoding {
  Scalar scalar = Scalar::u8;
  int channels = 4;
  int step = 4; ///< Samples from one pixel to the next.
  double white = 255;

  std::size_t pixel_bytes() const { return step * bytes_of(scalar); }
  /// The coarsest of texel's depths that is as fine.
  Depth depth() const;
  auto operator<=>(const Encoding&) const = default;
};

/// What a pointer to `element` holds. A scalar has `channels` of them to a pixel, or else one.
/// Nothing if the element is wider than a pixel.
std::optional<Encoding> encoding_behind(Element element, std::optional<int> channels);
Encoding encoding_of(Format format);

workshop::Bytes encoded(const reference::Picture& picture, Encoding encoding);
reference::Picture decoded(std::span<const std::byte> bytes, Size size, Encoding encoding);

} // namespace texel::compare
