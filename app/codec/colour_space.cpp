// What a colour space means, and how each format can say it.

#include "codec/backend.hpp"
#include "codec/colour.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

using Chromaticities = std::array<double, 8>;
constexpr Chromaticities srgb_chromaticities = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};

/// Code points that are unknown or "unspecified" count as sRGB's, here and for the curves.
Chromaticities chromaticities_of_code(int primaries) {
  switch (primaries) {
  case 4:
    return {0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}; // NTSC 1953
  case 5:
    return {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06}; // PAL
  case 6:
  case 7:
    return {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}; // SMPTE C
  case 9:
    return {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}; // Rec. 2020
  case 11:
    return {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}; // DCI P3
  case 12:
    return {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}; // Display P3
  default:
    return srgb_chromaticities;
  }
}

// The two HDR curves give light relative to the reference white of ITU-R BT.2408.

double light_of_pq(double signal) {
  const double power = std::pow(signal, 1 / 78.84375);
  const double ratio = std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power);
  return std::pow(ratio, 1 / 0.1593017578125) * 10000 / 203;
}

double light_of_hlg(double signal) {
  const auto scene = [](double value) {
    return value <= 0.5 ? value * value / 3
                        : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  };
  return scene(signal) / scene(0.75);
}

/// From stored values to light. With neither member set, sRGB's curve.
struct TransferCurve {
  double exponent = 0;
  double (*light)(double) = nullptr;

  bool is_srgb() const { return exponent == 0 && light == nullptr; }
};

TransferCurve curve_of(const ColourSpace& colour) {
  if (!colour.cicp) {
    // Writers put 1/2.2 beside sRGB pixels, as the PNG specification tells them to.
    const bool differs = colour.gamma && std::abs(*colour.gamma * 2.2 - 1) > 0.01;
    return {differs && !colour.srgb_intent ? 1 / *colour.gamma : 0};
  }
  switch (colour.cicp->transfer) {
  case 4:
    return {2.2};
  case 5:
    return {2.8};
  case 8:
    return {1};
  case 16:
    return {.light = light_of_pq};
  case 17:
    return {2.6};
  case 18:
    return {.light = light_of_hlg};
  default:
    return {}; // Browsers show the Rec. 709 family on sRGB's curve too.
  }
}

Chromaticities chromaticities_of(const ColourSpace& colour) {
  if (colour.cicp) {
    return chromaticities_of_code(colour.cicp->primaries);
  }
  return colour.srgb_intent ? srgb_chromaticities
                            : colour.chromaticities.value_or(srgb_chromaticities);
}

cmsToneCurve* build_tone_curve(TransferCurve curve) {
  if (curve.light != nullptr) {
    std::array<cmsUInt16Number, 1024> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
      const double light = curve.light(static_cast<double>(i) / (table.size() - 1));
      table[i] = static_cast<cmsUInt16Number>(std::lround(65535 * std::min(light, 1.0)));
    }
    return cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data());
  }
  constexpr std::array srgb = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return curve.is_srgb() ? cmsBuildParametricToneCurve(nullptr, 4, srgb.data())
                         : cmsBuildGamma(nullptr, curve.exponent);
}

bool icc_decides(const ColourSpace& colour) { return !colour.cicp && !colour.icc.empty(); }

} // namespace

int profile_colours(ByteSpan icc) {
  if (icc.size() < 132 || !has_text(icc, 36, "acsp")) {
    return 0;
  }
  if (has_text(icc, 16, "GRAY")) {
    return 1;
  }
  if (has_text(icc, 16, "RGB ")) {
    return 3;
  }
  return has_text(icc, 16, "CMYK") ? 4 : 0;
}

bool is_plain_srgb(const ColourSpace& colour) {
  const auto close = [](double a, double b) { return std::abs(a - b) < 0.001; };
  return !icc_decides(colour) && curve_of(colour).is_srgb() &&
         std::ranges::equal(chromaticities_of(colour), srgb_chromaticities, close);
}

bool can_keep(const ColourSpace& colour, FileFormat target, Format stored) {
  if (icc_decides(colour) && profile_colours(colour.icc) != stored.colours()) {
    return false;
  }
  return traits_of(target).has_profile || is_plain_srgb(colour);
}

ColourSpace colour_to_write(const ColourSpace& colour, FileFormat target, Format stored) {
  if (target == FileFormat::png) {
    ColourSpace kept = colour;
    if (profile_colours(kept.icc) != stored.colours()) {
      kept.icc.clear();
    }
    return kept;
  }
  if (is_plain_srgb(colour)) {
    return {};
  }
  if (colour.cicp && (target == FileFormat::heic || target == FileFormat::avif)) {
    return {.cicp = colour.cicp};
  }
  return {.icc = icc_profile_of(colour, stored.colours())};
}

Bytes icc_profile_of(const ColourSpace& colour, int colours) {
  if (icc_decides(colour)) {
    return colour.icc;
  }
  const Chromaticities xy = chromaticities_of(colour);
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(build_tone_curve(curve_of(colour)));
  const std::array curves = {curve.get(), curve.get(), curve.get()};
  const Owned<void, cmsCloseProfile> profile(
      colours == 1 ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get())
                   : cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsUInt32Number size = 0;
  if (!curve || !profile || !cmsSaveProfileToMem(profile.get(), nullptr, &size)) {
    throw_damaged("colour space", "its gamma or chromaticities are impossible");
  }
  Bytes icc(size);
  cmsSaveProfileToMem(profile.get(), icc.data(), &size);
  // A fixed creation date, 2000-01-01, so that equal inputs give equal files.
  constexpr std::array<std::uint8_t, 12> date = {0x07, 0xd0, 0, 1, 0, 1};
  std::ranges::copy(date, icc.begin() + 24);
  return icc;
}

} // namespace texel
