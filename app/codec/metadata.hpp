#pragma once

#include "codec/coding.hpp"

namespace texel {

constexpr double metres_per_inch = 0.0254;

/// From counts of pixels per unit, if they are usable. With no unit, give 0 for `units_per_inch`.
std::optional<Density> density_of(double across, double down, double units_per_inch);

/// Gives `written`, whose shape and colour space are set, what it takes over from the result
/// `frame`: resolution, EXIF, XMP and parts, each corrected.
void carry_metadata(Frame frame, FileFormat format, const EncodeOptions& options, Frame& written);

/// Adds Photoshop's resources, which JPEG and TIFF both hold, as parts with this code.
void adopt_photoshop_resources(ByteSpan resources, std::uint32_t code, Frame& frame);
/// The bytes of all the parts with this code, one after another.
Bytes joined_parts(const Frame& frame, std::uint32_t code);

} // namespace texel
