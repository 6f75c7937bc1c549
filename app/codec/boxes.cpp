#include "codec/boxes.hpp"

#include <algorithm>

namespace texel {

std::vector<Box> boxes_of(ByteSpan bytes) {
  std::vector<Box> boxes;
  const auto is_letter = [](std::uint8_t letter) { return letter >= ' ' && letter <= '~'; };
  while (bytes.size() >= 8 && std::ranges::all_of(bytes.subspan(4, 4), is_letter)) {
    std::uint64_t length = big_endian(bytes, 0, 4);
    const std::size_t head = length == 1 ? 16 : 8;
    if (length <= 1) {
      length = length == 1 && bytes.size() >= head ? big_endian(bytes, 8, 8) : bytes.size();
    }
    if (length < head) {
      break;
    }
    const ByteSpan whole = bytes.first(std::min<std::uint64_t>(length, bytes.size()));
    boxes.push_back({text_of(whole.subspan(4, 4)), whole.subspan(head), whole.size() < length});
    bytes = bytes.subspan(whole.size());
  }
  return boxes;
}

ByteSpan find_box(ByteSpan bytes, std::string_view type) {
  const std::vector<Box> boxes = boxes_of(bytes);
  const auto found = std::ranges::find(boxes, type, &Box::type);
  if (found != boxes.end() && found->is_cut) {
    throw_truncated();
  }
  return found != boxes.end() ? found->contents : ByteSpan{};
}

void append_box(Bytes& bytes, std::string_view type, ByteSpan contents) {
  append_big_endian(bytes, 8 + contents.size(), 4);
  append(bytes, joined(type, contents));
}

} // namespace texel
