#pragma once

// EXIF is itself a TIFF. In a TIFF file its tags are among the page's own.

#include "codec/tiff/file.hpp"

namespace texel {

/// The current page's EXIF, as other formats store it.
Bytes extract_tiff_exif(const Source& source, const TiffFile& file);

/// Gives a new file's first page this EXIF. The file must have the same byte order.
void embed_tiff_exif(TiffFile& file, ByteSpan exif);

} // namespace texel
