#include <texel/error.hpp>
#include <texel/image.hpp>

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <new>

namespace texel {
namespace {

// Integrated GPUs use host memory in place only when it starts on a page.
constexpr std::align_val_t page_alignment{4096};

} // namespace

Image::Image(Shape shape) : shape_(shape) {
  const auto [width, height] = shape.size;
  if (width < 1 || height < 1 || width > largest_side || height > largest_side) {
    throw Error(fmt::format("an image cannot be {}: each side must be 1 to {} pixels",
                            to_string(shape.size), largest_side));
  }
  data_.reset(static_cast<std::byte*>(::operator new(shape.bytes(), page_alignment)));
}

Image Image::copy_of(View source) {
  Image copy(source.shape);
  copy_pixels(source, copy.view());
  return copy;
}

void Image::Release::operator()(std::byte* data) const { ::operator delete(data, page_alignment); }

void copy_pixels(View source, MutableView target) {
  if (source.shape != target.shape) {
    throw Error("cannot copy pixels between views of different shapes");
  }
  for (int y = 0; y < source.shape.size.height; ++y) {
    std::memcpy(target.row(y), source.row(y), source.shape.row_bytes());
  }
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_string(Format format) {
  constexpr std::array depths = {"8-bit", "16-bit", "float"};
  const std::array channels = {"grey", "grey+alpha", format.bgr ? "BGR" : "RGB",
                               format.bgr ? "BGRA" : "RGBA"};
  return fmt::format("{} {}", depths.at(static_cast<int>(format.depth)),
                     channels.at(format.channels - 1));
}

} // namespace texel
