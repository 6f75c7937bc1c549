#pragma once

// EXIF is edited where it lies. Many maker notes hold offsets that only their maker knows, and so
// do not survive being moved, as libexif and Exiv2 move them.

#include "codec/frame.hpp"
#include "codec/tags.hpp"

#include <string_view>

namespace texel {

/// What comes before EXIF's TIFF header in a JPEG, and in some other writers' files.
constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// The resolution in EXIF's main directory, or in a TIFF's page.
std::optional<Density> density_in(const TagDirectory& main);

/// Sets `frame.exif`, without any prefix, and from it the orientation and any resolution.
void adopt_exif(Frame& frame, ByteSpan exif);
/// The same for a format whose own header turns the picture, which EXIF only repeats.
void adopt_exif_but_orientation(Frame& frame, ByteSpan exif);

/// Cameras say so in place of embedding a profile.
bool exif_says_adobe_rgb(ByteSpan exif);
bool exif_has_location(ByteSpan exif);

/// EXIF that is true of the upright frame `written`, and holds no preview of the old pixels.
Bytes corrected_exif(ByteSpan exif, const Frame& written);
/// EXIF that says nothing else.
Bytes exif_of_density(Density density);

} // namespace texel
