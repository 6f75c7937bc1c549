#pragma once

// A JPEG's other segments, and what follows its end: further pictures, listed in an index (MPF,
// CIPA DC-007), and then often a video or the maker's own data.

#include "codec/frame.hpp"
#include "codec/jpeg/segments.hpp"

namespace texel {

constexpr std::string_view jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};
constexpr std::string_view photoshop_prefix{"Photoshop 3.0\0", 14};

/// The codes of parts that are not written as one segment under their own marker.
enum JpegPartCode : std::uint32_t {
  jpeg_photoshop_resource = 0x100,
  jpeg_appended_bytes,
  jpeg_indexed_picture
};

/// Adds all but the first EXIF, the first XMP and the profile to the frame's parts.
void adopt_jpeg_parts(ByteSpan file, const JpegLayout& layout, Frame& frame);

bool has_indexed_pictures(const Frame& frame);
/// Gives a whole JPEG the index of the pictures that `write_jpeg_appendices` will put after it.
void insert_picture_index(Bytes& file, const Frame& frame);
void write_jpeg_appendices(const Frame& frame, const Sink& sink);

} // namespace texel
