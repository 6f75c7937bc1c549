#pragma once

#include "codec/codec.hpp"

#include <string_view>

namespace texel {

/// What comes before EXIF's TIFF header in a JPEG, and in some other writers' files.
constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// Sets `frame.exif`, without any prefix, and the orientation from it.
void adopt_exif(Frame& frame, ByteSpan exif);

/// From a count of pixels per unit, if both are usable.
inline std::optional<Density> density_of(double across, double down, double units_per_inch) {
  const auto usable = [](double value) { return value >= 0.5 && value <= 65535; };
  const Density density{across * units_per_inch, down * units_per_inch};
  return usable(density.across) && usable(density.down) ? std::optional(density) : std::nullopt;
}

// Metadata that is true of upright pixels of this size, and holds no preview of the old ones.
Bytes corrected_exif(ByteSpan exif, Size size);
Bytes corrected_xmp(ByteSpan xmp, Size size);

} // namespace texel
