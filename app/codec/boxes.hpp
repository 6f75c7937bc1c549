#pragma once

// HEIF and JPEG 2000 files are both a series of boxes: a length, a type and contents.

#include "codec/bytes.hpp"

namespace texel {

struct Box {
  std::string_view type;
  ByteSpan contents;
  bool is_cut = false; ///< The bytes end before it does.

  const std::uint8_t* end() const { return contents.data() + contents.size(); }
};

/// It stops at anything that is not a box, such as the data that phones append.
std::vector<Box> boxes_of(ByteSpan bytes);

/// The contents of the first box of this type, or nothing. It throws if that box is cut short.
ByteSpan find_box(ByteSpan bytes, std::string_view type);

void append_box(Bytes& bytes, std::string_view type, ByteSpan contents);

} // namespace texel
