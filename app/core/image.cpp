#include "core/image_memory.hpp"

#include <texel/error.hpp>
#include <texel/image.hpp>

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <mutex>
#include <new>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace texel {
namespace {

/// A view does not say whose memory it shows, so the engine looks it up here.
struct LivingImages {
  std::mutex mutex;
  std::map<const std::byte*, std::size_t> blocks;
};

LivingImages& living_images() {
  static LivingImages& images = *new LivingImages; // Never destroyed, since an Image may be static.
  return images;
}

} // namespace

// Aligned by hand: glibc before 2.38 cannot reuse a freed aligned block for the next of the same
// size, so each image of a batch would fault in new pages.
std::shared_ptr<std::byte> allocate_on_page(std::size_t bytes) {
  const std::size_t padded = in_multiples(bytes, cache_line_bytes);
  auto* block = static_cast<std::byte*>(::operator new(padded + page_bytes));
  std::byte* data = block + page_bytes - reinterpret_cast<std::uintptr_t>(block) % page_bytes;
#ifdef __SANITIZE_ADDRESS__
  ASAN_POISON_MEMORY_REGION(data + bytes, block + page_bytes + padded - (data + bytes));
#endif
  LivingImages& images = living_images();
  std::shared_ptr<std::byte> pixels(data, [&images, block](const std::byte* start) {
    {
      const std::lock_guard lock(images.mutex);
      images.blocks.erase(start);
    }
    ::operator delete(block);
  });
  const std::lock_guard lock(images.mutex);
  images.blocks[data] = padded;
  return pixels;
}

bool lies_in(const std::map<const std::byte*, std::size_t>& blocks, const std::byte* start,
             std::size_t bytes) {
  const auto next = blocks.upper_bound(start);
  if (next == blocks.begin()) {
    return false;
  }
  const auto& [block, size] = *std::prev(next);
  return reinterpret_cast<std::uintptr_t>(start) + bytes <=
         reinterpret_cast<std::uintptr_t>(block) + size;
}

bool lies_in_an_image(const std::byte* start, std::size_t bytes) {
  LivingImages& images = living_images();
  const std::lock_guard lock(images.mutex);
  return lies_in(images.blocks, start, bytes);
}

Image::Image(Shape shape) : shape_(shape) {
  const auto [width, height] = shape.size;
  if (width < 1 || height < 1 || width > largest_side || height > largest_side) {
    throw Error(fmt::format("an image cannot be {}: each side must be 1 to {} pixels",
                            to_string(shape.size), largest_side));
  }
  data_ = allocate_on_page(shape.bytes());
}

Image Image::copy_of(View source) {
  Image copy(source.shape);
  copy_pixels(source, copy.view());
  return copy;
}

Image Image::holding(Shape shape, std::shared_ptr<std::byte> pixels) {
  Image image;
  image.shape_ = shape;
  image.data_ = std::move(pixels);
  return image;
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
