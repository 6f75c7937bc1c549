#pragma once

// HEIF and JPEG 2000 files are both a series of boxes: a length, a type and contents.

#include "codec/bytes.hpp"

#include <algorithm>

namespace texel {

/// The contents of the first box of this type, or nothing. It throws if any box is cut short.
inline ByteSpan find_box(ByteSpan boxes, std::string_view type) {
  ByteSpan found;
  while (boxes.size() >= 8) {
    std::uint64_t length = big_endian(boxes, 0, 4);
    const std::size_t head = length == 1 ? 16 : 8;
    if (length <= 1) {
      length = length == 1 ? big_endian(boxes, 8, 8) : boxes.size();
    }
    // Phones append data of their own, which is not a box.
    const auto is_letter = [](std::uint8_t letter) { return letter >= ' ' && letter <= '~'; };
    if (!std::ranges::all_of(boxes.subspan(4, 4), is_letter)) {
      break;
    }
    const ByteSpan contents = slice(boxes, head, length - head);
    found = found.empty() && has_text(boxes, 4, type) ? contents : found;
    boxes = boxes.subspan(length);
  }
  return found;
}

} // namespace texel
