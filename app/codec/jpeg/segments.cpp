#include "codec/jpeg/segments.hpp"

namespace texel {
namespace {

/// The offset of the next marker's second byte, passing over pixel data and its restart markers.
std::size_t next_marker(ByteSpan file, std::size_t at) {
  for (const std::string_view text = text_of(file);
       (at = text.find('\xff', at)) < file.size() - 1;) {
    const std::uint8_t code = file[++at];
    if (code != 0 && code != 0xff && (code < 0xd0 || code > 0xd7)) {
      return at;
    }
  }
  return file.size();
}

} // namespace

JpegLayout walk_jpeg(ByteSpan file) {
  JpegLayout layout;
  bool has_scan = false;
  for (std::size_t at = 2; has_text(file, 0, jpeg_signature);) {
    at = next_marker(file, at);
    layout.end = at < file.size() ? at - 1 : at;
    if (at < file.size() && file[at] == marker::end_of_image) {
      layout.end = at + 1;
      layout.is_closed = has_scan;
      break;
    }
    const std::size_t length = at + 3 <= file.size() ? big_endian(file, at + 1, 2) : 0;
    if (length < 2 || at + 1 + length > file.size() || file[at] < 0xc0 ||
        file[at] == marker::start_of_image) {
      break;
    }
    const JpegSegment segment{file[at], file.subspan(at + 3, length - 2)};
    at += 1 + length;
    // Data that follows a picture with no end marker can look like a segment, but hardly like two.
    if (has_scan && segment.marker != marker::start_of_scan && !has_text(file, at, "\xff")) {
      break;
    }
    has_scan |= segment.marker == marker::start_of_scan;
    layout.segments.push_back(segment);
  }
  return layout;
}

} // namespace texel
