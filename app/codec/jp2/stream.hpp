#pragma once

// The markers of a code stream, for the two things that OpenJPEG does not tell.

#include "codec/frame.hpp"

namespace texel {

struct Jp2StreamLayout {
  std::size_t end = 0; ///< Past the last tile, where the end marker belongs.
  bool has_every_tile = false;
  std::vector<std::string> comments; ///< Other than encoders' signatures.
};

Jp2StreamLayout walk_jp2_stream(ByteSpan stream);

} // namespace texel
