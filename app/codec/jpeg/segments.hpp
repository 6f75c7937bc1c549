#pragma once

// Where things are in a JPEG file, which libjpeg does not tell.

#include "codec/bytes.hpp"

namespace texel {

constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

namespace marker {
enum : std::uint8_t {
  start_of_image = 0xd8,
  end_of_image = 0xd9,
  start_of_scan = 0xda,
  app0 = 0xe0,
  app1 = 0xe1, ///< EXIF and XMP
  app2 = 0xe2, ///< ICC, and the index of further pictures
  app11 = 0xeb,
  photoshop = 0xed,
  adobe = 0xee,
  app15 = 0xef,
  comment = 0xfe,
};
} // namespace marker

struct JpegSegment {
  std::uint8_t marker = 0;
  ByteSpan data;

  bool is_metadata() const {
    return (marker >= marker::app0 && marker <= marker::app15) || marker == marker::comment;
  }
};

struct JpegLayout {
  std::vector<JpegSegment> segments;
  std::size_t end = 0;    ///< Past the end marker, or where the file stops making sense.
  bool is_closed = false; ///< It has a scan and an end marker.
};

/// Lists the first picture's segments. It never throws.
JpegLayout walk_jpeg(ByteSpan file);

} // namespace texel
