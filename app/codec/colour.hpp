#pragma once

#include "codec/codec.hpp"

namespace texel {

/// The colour channels that an ICC profile describes: 1, 3 or 4, or 0 if it is none of those.
int profile_colours(ByteSpan icc);

/// Whether it says sRGB, or nothing, without an ICC profile.
bool is_plain_srgb(const ColourSpace& colour);
/// Whether it is an ICC profile that moves no colour of sRGB's by more than an 8-bit level.
bool is_srgb_profile(const ColourSpace& colour);
/// Whether it is linear light with the primaries of sRGB, without an ICC profile.
bool is_plain_linear(const ColourSpace& colour);
bool can_keep(const ColourSpace& colour, FileFormat target, Format stored);
/// The same meaning in the terms that `target` has: an ICC profile, unless it has better.
ColourSpace colour_to_write(const ColourSpace& colour, FileFormat target, Format stored);
/// The ICC profile for 1 or 3 colours, made from the other members if need be.
Bytes icc_profile_of(const ColourSpace& colour, int colours);

Bytes adobe_rgb_profile();

/// x and y of white, red, green and blue, of a colour space without an ICC profile.
std::array<double, 8> chromaticities_of(const ColourSpace& colour);
/// For an ICC profile, the usual curve that is nearest to how it renders greys.
TransferCurve curve_of(const ColourSpace& colour);
/// A profile's own description, or else the usual name: "Display P3".
std::string name_of(const ColourSpace& colour);

/// Little CMS's open profile.
using OpenProfile = std::shared_ptr<void>;
/// Null if the profile is damaged. Unlike a saved profile, it does not clip HDR's highlights.
OpenProfile open_profile(const ColourSpace& colour, int colours);

/// Converts grey or RGB pixels in place. Grey stays grey, on sRGB's curve.
class SrgbConverter {
public:
  SrgbConverter(const ColourSpace& source, Format format);

  /// The source turned out to be one of the many profiles of sRGB.
  bool changes_nothing() const { return !transform_; }
  void convert(MutableView rows) const;

private:
  std::shared_ptr<void> transform_;
  std::vector<std::uint16_t> grey_table_;
};

/// The same colours in another space, at a depth that loses none. Nothing if they stay as they are.
std::optional<Image> in_colour_space(View pixels, const ColourSpace& from, const ColourSpace& to);

/// Converts CMYK, where 0 is no ink, to sRGB: by the profile if it is a CMYK one, else by
/// `(1 - ink)(1 - black)`.
class CmykConverter {
public:
  /// `result` is 8-bit or 16-bit. If it has alpha, that follows K in the source.
  CmykConverter(ByteSpan icc, Format result);
  void convert(const void* cmyk, MutableView row) const;

private:
  std::shared_ptr<void> transform_;
};

/// Converts a row of L*, a* and b* as floats, under D50, to sRGB.
class LabConverter {
public:
  /// `result` is 8-bit or 16-bit. If it has alpha, that is left as it is.
  explicit LabConverter(Format result);
  void convert(const float* lab, MutableView row) const;

private:
  std::shared_ptr<void> transform_;
};

} // namespace texel
