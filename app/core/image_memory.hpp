// What the engine may assume of the memory that an Image allocates.
#pragma once

#include <cstddef>
#include <map>
#include <memory>

namespace texel {

// Integrated GPUs use host memory in place only if it starts on a page and fills its cache lines.
constexpr std::size_t page_bytes = 4096;
constexpr std::size_t cache_line_bytes = 64;

constexpr std::size_t in_multiples(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// What an Image is made of.
std::shared_ptr<std::byte> allocate_on_page(std::size_t bytes);

/// Whether a stretch of memory lies in one of the blocks, given by their starts and sizes.
bool lies_in(const std::map<const std::byte*, std::size_t>& blocks, const std::byte* start,
             std::size_t bytes);

/// Whether it lies in a living Image, counting the rest of that image's last cache line.
bool lies_in_an_image(const std::byte* start, std::size_t bytes);

} // namespace texel
