#pragma once

// OpenCV gives no size before it decodes, no profile, and no error but a line on stderr. So each
// format's header is read here first, and the file's length checked against it.

#include "codec/backend.hpp"

namespace texel {

struct OpencvHeader {
  Shape shape;
  Bytes icc;
  bool premultiplied = false;
  bool is_truncated = false;
};

OpencvHeader read_bmp_header(ByteSpan file);
OpencvHeader read_exr_header(ByteSpan file);

/// Decodes a BMP of 16 or 32 bits, whose masks OpenCV ignores or leaves unscaled. Returns false
/// for any other.
bool decode_masked_bmp(ByteSpan file, MutableView pixels);
/// OpenCV writes RGBA under a header that has no alpha. This replaces it with one that has.
void declare_bmp_alpha(Bytes& file);

} // namespace texel
