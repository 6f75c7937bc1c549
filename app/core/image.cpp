#include <texel/error.hpp>
#include <texel/image.hpp>

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <new>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace texel {
namespace {

// Integrated GPUs use host memory in place only when it starts on a page.
constexpr std::size_t page_bytes = 4096;

// Aligned by hand, with the block's address stored in front: glibc before 2.38 cannot reuse a freed
// aligned block for the next of the same size, so each image of a batch would fault in new pages.
std::byte* allocate_on_page(std::size_t bytes) {
  auto* block = static_cast<std::byte*>(::operator new(bytes + page_bytes));
  std::byte* data = block + page_bytes - reinterpret_cast<std::uintptr_t>(block) % page_bytes;
  reinterpret_cast<std::byte**>(data)[-1] = block;
#ifdef __SANITIZE_ADDRESS__
  ASAN_POISON_MEMORY_REGION(data + bytes, block + page_bytes - data);
#endif
  return data;
}

} // namespace

Image::Image(Shape shape) : shape_(shape) {
  const auto [width, height] = shape.size;
  if (width < 1 || height < 1 || width > largest_side || height > largest_side) {
    throw Error(fmt::format("an image cannot be {}: each side must be 1 to {} pixels",
                            to_string(shape.size), largest_side));
  }
  data_.reset(allocate_on_page(shape.bytes()));
}

Image Image::copy_of(View source) {
  Image copy(source.shape);
  copy_pixels(source, copy.view());
  return copy;
}

void Image::Release::operator()(std::byte* data) const {
  ::operator delete(reinterpret_cast<std::byte**>(data)[-1]);
}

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
