#pragma once

#include "codec/coding.hpp"

namespace texel {

/// Adds the parts that the frame's XMP holds, or says that it is damaged.
void survey_xmp(Frame& frame);

/// Leaves the properties that are to be kept, and those that announce parts. Returns whether it
/// took any out.
bool narrow_xmp(Bytes& xmp, Kept kept);

/// The narrowed XMP of `source`, so that it is true of the upright frame `written`: it holds no
/// preview, and announces only the parts that are there.
Bytes corrected_xmp(const Frame& source, const Frame& written, Kept kept);

} // namespace texel
