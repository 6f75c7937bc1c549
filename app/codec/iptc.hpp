#pragma once

// IPTC's datasets, bare as in a TIFF or inside one of Photoshop's resources as in a JPEG.

#include "codec/coding.hpp"

namespace texel {

/// A record's number above a dataset's.
enum class IptcField : std::uint16_t {
  character_set = 0x15a,
  version = 0x200,
  by_line = 0x250,
  credit = 0x26e,
  copyright = 0x274,
};

/// The first such dataset's contents; empty if there is none.
ByteSpan iptc_value(ByteSpan iptc, IptcField field);

/// With only the rights, or without places and previews. Empty if nothing is left to say.
Bytes narrowed_iptc(ByteSpan iptc, Kept kept);

} // namespace texel
