#pragma once

// libtiff handles the tags that say how a page is stored. It knows each of the others only by a C
// type of its own, or not at all, so those are read and written here as they are.

#include "codec/frame.hpp"
#include "codec/tags.hpp"

namespace texel {

/// Gives the frame the page's EXIF, and its other tags as parts.
void adopt_tiff_tags(const TagFile& file, const TagDirectory& page, Frame& frame);

/// The tags that a page needs for the frame's EXIF and parts. With `has_exif_in_place`, the file
/// holds `frame.exif` at the offsets that it has by itself, which keeps a maker note's true.
std::vector<Field> tiff_fields_of(const Frame& frame, bool has_exif_in_place);

/// What must follow a header of this length for the EXIF to be in place. Empty if nothing needs it.
ByteSpan exif_to_place(const Frame& frame, std::size_t header_bytes);

/// Adds these tags to the pages of a finished file, one list for each.
void add_tiff_fields(const Sink& file, const std::vector<std::vector<Field>>& pages);

} // namespace texel
