#pragma once

#include "codec/backend.hpp"

#include <libexif/exif-data.h>

namespace texel {

using ParsedExif = Owned<ExifData, exif_data_unref>;

/// Keeps every tag as it is. What cannot be parsed is left out.
ParsedExif parse_exif(ByteSpan exif);
/// From the TIFF header on.
Bytes serialise_exif(ExifData& exif);

} // namespace texel
