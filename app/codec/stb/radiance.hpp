#pragma once

// The lines of text at the start of a Radiance HDR, of which stb reads and writes only the size.

#include "codec/frame.hpp"

namespace texel {

/// Fills in the frame, and returns what each stored colour has been multiplied by.
std::array<float, 3> read_radiance_header(const Source& source, Frame& frame);

/// Up to and including the blank line before the size.
std::string radiance_header_of(const Frame& frame);

} // namespace texel
