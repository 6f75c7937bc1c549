#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

namespace texel {

/// The type of a sample. White is 255, 65535 and 1.0; floats may lie outside 0..1.
enum class Depth : std::uint8_t { u8, u16, f32 };

constexpr std::size_t sample_bytes(Depth depth) {
  return std::size_t{1} << static_cast<int>(depth);
}

/// The sample value that stands for white, or for opaque.
constexpr double white_level(Depth depth) {
  if (depth == Depth::f32) {
    return 1.0;
  }
  return depth == Depth::u8 ? 255.0 : 65535.0;
}

/// Interleaved samples in the machine's byte order. Alpha comes last and is not premultiplied.
struct Format {
  int channels = 3; ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
  Depth depth = Depth::u8;
  bool bgr = false; ///< Blue comes first, as in OpenCV. Results keep the order.

  constexpr bool has_alpha() const { return channels % 2 == 0; }
  constexpr int colours() const { return channels < 3 ? 1 : 3; }
  constexpr std::size_t pixel_bytes() const { return channels * sample_bytes(depth); }
  bool operator==(const Format&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;

  constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  constexpr Size size() const { return {width, height}; }
  constexpr int right() const { return x + width; }
  constexpr int bottom() const { return y + height; }
  bool operator==(const Rect&) const = default;
};

/// The longest side of any image, source or result.
constexpr int largest_side = 1 << 24;

struct Shape {
  Size size;
  Format format;

  constexpr std::size_t row_bytes() const { return size.width * format.pixel_bytes(); }
  constexpr std::size_t bytes() const { return row_bytes() * size.height; }
  bool operator==(const Shape&) const = default;
};

/// Pixels that someone else owns.
template <typename Byte> struct BasicView {
  Byte* data = nullptr;
  Shape shape;
  std::ptrdiff_t stride = 0; ///< Bytes from one row to the next; negative for bottom-up rows.

  /// Any pointer converts to it, such as `std::uint8_t*` or `float*`.
  using Address = std::conditional_t<std::is_const_v<Byte>, const void*, void*>;

  BasicView() = default;
  BasicView(Address first_row, Shape of, std::ptrdiff_t row_step)
      : data(static_cast<Byte*>(first_row)), shape(of), stride(row_step) {}
  /// With no gap between the rows.
  BasicView(Address first_row, Shape of)
      : BasicView(first_row, of, static_cast<std::ptrdiff_t>(of.row_bytes())) {}

  Byte* row(int y) const { return data + y * stride; }

  BasicView region(Rect area) const {
    return {row(area.y) + area.x * shape.format.pixel_bytes(), {area.size(), shape.format}, stride};
  }
  BasicView rows(int first, int count) const { return region({0, first, shape.size.width, count}); }

  // NOLINTNEXTLINE(google-explicit-constructor): converts as T* does to const T*.
  operator BasicView<const Byte>() const { return {data, shape, stride}; }
};

using View = BasicView<const std::byte>;
using MutableView = BasicView<std::byte>;

/// Pixels with no gap between rows, aligned so that a device can use them in place.
class Image {
public:
  Image() = default;
  /// The samples start uninitialised.
  explicit Image(Shape shape);
  Image(Image&&) noexcept = default;
  Image& operator=(Image&&) noexcept = default;
  static Image copy_of(View source);
  /// Takes over `shape.bytes()` of memory that was allocated in some other way.
  static Image holding(Shape shape, std::shared_ptr<std::byte> pixels);

  const Shape& shape() const { return shape_; }
  View view() const { return {data_.get(), shape_, stride()}; }
  MutableView view() { return {data_.get(), shape_, stride()}; }

private:
  std::ptrdiff_t stride() const { return static_cast<std::ptrdiff_t>(shape_.row_bytes()); }

  Shape shape_;
  std::shared_ptr<std::byte> data_;
};

/// Copies between two views of one shape that do not overlap.
void copy_pixels(View source, MutableView target);

std::string to_string(Size size);     ///< "640x480"
std::string to_string(Format format); ///< "8-bit RGB"

} // namespace texel
