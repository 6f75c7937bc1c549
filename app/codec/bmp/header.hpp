#pragma once

// OpenCV gives no size before it decodes, no palette or profile, and no error but a line on stderr.
// So the header is read and written here, and OpenCV is left the rows.

#include "codec/backend.hpp"

namespace texel {

/// Fills in the reader's frame, and says if the file is truncated.
void read_bmp_header(const Source& source, Reader& reader);

/// A copy whose palette is the greys from 0 up, so that decoding it gives the indices.
Bytes with_indices_as_greys(ByteSpan file);

/// Decodes a BMP of 16 or 32 bits, whose masks OpenCV ignores or leaves unscaled. Returns false
/// for any other.
bool decode_masked_bmp(ByteSpan file, MutableView pixels);

int bmp_bits_of(const Frame& frame);
/// The rows of OpenCV's file, under a header that is true of the frame.
Bytes with_bmp_header(ByteSpan file, const Frame& frame);

} // namespace texel
