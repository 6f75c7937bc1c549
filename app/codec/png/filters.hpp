#pragma once

#include <cstddef>
#include <cstdint>

namespace texel {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

struct PngRowLayout {
  std::size_t bytes = 0;
  std::size_t pixel_bytes = 0;
};

/// Subtracts the filter's prediction from each byte. Above the first row are zeros.
void filter_png_row(PngFilter filter, PngRowLayout layout, const std::uint8_t* row,
                    const std::uint8_t* above, std::uint8_t* filtered);
/// Adds it back, for pixels of 1 to 4 bytes.
void unfilter_png_row(PngFilter filter, PngRowLayout layout, const std::uint8_t* filtered,
                      const std::uint8_t* above, std::uint8_t* row);

} // namespace texel
