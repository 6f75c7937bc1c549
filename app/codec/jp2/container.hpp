#pragma once

// The boxes around a code stream. OpenJPEG 2.5.0 tells little of them before it has decoded, and
// writes neither a profile nor metadata.

#include "codec/frame.hpp"

namespace texel {

bool is_bare_jp2_stream(ByteSpan file);

struct Jp2Channels {
  int colours = 3;
  bool has_alpha = false;
  bool is_sycc = false;
};

/// Gives the frame its profile, resolution, EXIF, XMP and parts, and says what the channels are.
Jp2Channels read_jp2_container(ByteSpan file, int channels, Frame& frame);

/// Writes OpenJPEG's file with all those added.
void write_jp2_container(ByteSpan file, const Frame& frame, const Sink& sink);

} // namespace texel
