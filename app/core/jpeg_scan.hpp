// A sequential Huffman JPEG, as the codec hands it to the kernels that decode it.
#pragma once

#include <texel/image.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace texel {

struct HuffmanTable {
  std::array<std::uint8_t, 16> counts{}; ///< Of the codes of each length, from 1 bit on.
  std::array<std::uint8_t, 256> symbols{};

  bool operator==(const HuffmanTable&) const = default;
};

struct JpegComponent {
  Size blocks;                                ///< In an MCU.
  std::array<std::uint16_t, 64> quantisers{}; ///< Row by row.
  HuffmanTable dc;
  HuffmanTable ac;

  bool operator==(const JpegComponent&) const = default;
};

/// Some of a scan's bits, without the stuffed zeros and the markers.
struct ScanPiece {
  enum class Next : std::uint8_t { more, restart, end, irregular };

  std::size_t bytes = 0;
  Next next = Next::more;
};

struct JpegScan {
  Size size;
  /// Grey, or Y, Cb and Cr. Both of the latter have all or half of Y's blocks along each axis.
  std::vector<JpegComponent> components;
  int restart_interval = 0;     ///< In MCUs, or 0.
  std::uint64_t most_bytes = 0; ///< What is left of the file.
  /// Gives the next bytes, as far as a marker or the end of the room.
  std::function<ScanPiece(std::span<std::uint8_t> room)> read;

  Size mcu_pixels() const {
    return {8 * components[0].blocks.width, 8 * components[0].blocks.height};
  }
  int mcu_blocks() const {
    return static_cast<int>(components.front().blocks.pixels() +
                            (components.size() - 1) * components.back().blocks.pixels());
  }
  Size mcus() const {
    const Size each = mcu_pixels();
    return {(size.width + each.width - 1) / each.width,
            (size.height + each.height - 1) / each.height};
  }
  /// The pixels that share a sample of a component.
  Size step(std::size_t component) const {
    return {components[0].blocks.width / components[component].blocks.width,
            components[0].blocks.height / components[component].blocks.height};
  }
};

} // namespace texel
