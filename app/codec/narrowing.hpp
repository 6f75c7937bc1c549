#pragma once

// `--keep-metadata=rights` and `=no-location`. Nothing that texel cannot look into is kept, since
// maker notes, previews and private segments all can hold a position.

#include "codec/coding.hpp"

namespace texel {

/// Leaves the EXIF, XMP and metadata parts that are to be kept in a file of this format. Returns
/// whether it took anything out.
bool narrow_metadata(Frame& frame, Kept kept, FileFormat format);

/// A metadata part with only what is to be kept; nothing if that is none of it.
std::optional<FilePart> narrowed_part(const FilePart& part, Kept kept);

/// Whether one of the words in a name such as "GPSLatitude" or "shot_location" is about a place.
bool names_a_place(std::string_view name);

} // namespace texel
