#pragma once

#include "codec/frame.hpp"

namespace texel {

/// Adds the parts that the frame's XMP holds, or says that it is damaged.
void survey_xmp(Frame& frame);

/// XMP that is true of the upright frame `written`: it holds no preview, and announces only the
/// parts that are there. Without `keeps_all`, only those announcements are left.
Bytes corrected_xmp(ByteSpan xmp, const Frame& written, bool keeps_all);

} // namespace texel
