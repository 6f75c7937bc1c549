#pragma once

#include "codec/heif/context.hpp"

namespace texel {

/// Names what the file holds besides this image, its alpha, EXIF, XMP and thumbnails. libheif
/// cannot write any of it.
void note_heif_parts(ByteSpan file, const heif_image_handle* image, Frame& frame);

} // namespace texel
