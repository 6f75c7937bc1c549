// What a colour space means, and how each format can say it.

#include "codec/backend.hpp"
#include "codec/colour.hpp"
#include "core/light.hpp"

#include <fmt/core.h>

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

bool icc_decides(const ColourSpace& colour) { return !colour.cicp && !colour.icc.empty(); }

bool has_srgb_primaries(const ColourSpace& colour) {
  const auto close = [](double a, double b) { return std::abs(a - b) < 0.001; };
  return std::ranges::equal(chromaticities_of(colour), srgb_chromaticities, close);
}

TransferCurve curve_of_code(int transfer) {
  switch (transfer) {
  case 4:
    return TransferCurve::gamma(2.2);
  case 5:
    return TransferCurve::gamma(2.8);
  case 8:
    return TransferCurve::gamma(1);
  case 16:
    return {TransferCurve::Law::pq};
  case 17:
    return TransferCurve::gamma(2.6);
  case 18:
    return {TransferCurve::Law::hlg};
  default:
    return {}; // Browsers show the Rec. 709 family on sRGB's curve too.
  }
}

TransferCurve curve_of_profile(const ColourSpace& colour) {
  const int colours = profile_colours(colour.icc);
  const OpenProfile profile = open_profile(colour, colours);
  const auto* stored = static_cast<const cmsToneCurve*>(
      profile ? cmsReadTag(profile.get(), colours == 1 ? cmsSigGrayTRCTag : cmsSigGreenTRCTag)
              : nullptr);
  if (stored == nullptr) {
    return {};
  }
  const auto error_of = [&](const TransferCurve& curve) {
    double largest = 0;
    for (int level = 0; level <= 255; level += 5) {
      const float value = level / 255.0F;
      largest = std::max(largest,
                         std::abs(from_light(curve, cmsEvalToneCurveFloat(stored, value)) - value));
    }
    return largest;
  };
  const double exponent =
      std::log(std::clamp(cmsEvalToneCurveFloat(stored, 0.5F), 0.01F, 0.9F)) / std::log(0.5);
  constexpr TransferCurve rec_709{TransferCurve::Law::power, 1 / 0.45, 0.099, 0.081, 4.5};
  constexpr TransferCurve lightness{TransferCurve::Law::power, 3, 0.16, 0.08, 9.033};
  const std::array curves = {
      TransferCurve{}, TransferCurve::gamma(std::round(exponent * 100) / 100), rec_709, lightness};
  return std::ranges::min(curves, {}, error_of);
}

cmsToneCurve* build_tone_curve(const TransferCurve& curve, bool clips) {
  if (curve.law == TransferCurve::Law::power) {
    const double gain = 1 / (1 + curve.offset);
    const std::array parameters = {curve.exponent, gain, curve.offset * gain, 1 / curve.slope,
                                   curve.knee};
    return cmsBuildParametricToneCurve(nullptr, curve.offset > 0 ? 4 : 1, parameters.data());
  }
  // White is the reference white of ITU-R BT.2408.
  const double white = curve.law == TransferCurve::Law::pq ? 203.0 / 10000 : to_light(curve, 0.75);
  std::array<float, 1024> light{};
  std::array<cmsUInt16Number, light.size()> clipped{};
  for (std::size_t i = 0; i < light.size(); ++i) {
    light[i] =
        static_cast<float>(to_light(curve, static_cast<double>(i) / (light.size() - 1)) / white);
    clipped[i] = static_cast<cmsUInt16Number>(std::lround(65535 * std::min(light[i], 1.0F)));
  }
  return clips ? cmsBuildTabulatedToneCurve16(nullptr, clipped.size(), clipped.data())
               : cmsBuildTabulatedToneCurveFloat(nullptr, light.size(), light.data());
}

OpenProfile built_profile(const Chromaticities& xy, const TransferCurve& transfer, int colours,
                          bool clips) {
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(build_tone_curve(transfer, clips));
  const std::array curves = {curve.get(), curve.get(), curve.get()};
  Owned<void, cmsCloseProfile> profile(
      colours == 1 ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get())
                   : cmsCreateRGBProfile(&white, &primaries, curves.data()));
  if (!curve || !profile) {
    throw_damaged("colour space", "its gamma or chromaticities are impossible");
  }
  return profile;
}

Bytes saved_profile(const OpenProfile& profile, const std::string& description) {
  const Owned<cmsMLU, cmsMLUfree> text(cmsMLUalloc(nullptr, 1));
  cmsMLUsetASCII(text.get(), "en", "US", description.c_str());
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
  cmsUInt32Number size = 0;
  if (!cmsSaveProfileToMem(profile.get(), nullptr, &size)) {
    throw_damaged("colour space", "it cannot be written as a profile");
  }
  Bytes icc(size);
  cmsSaveProfileToMem(profile.get(), icc.data(), &size);
  // A fixed creation date, 2000-01-01, so that equal inputs give equal files.
  constexpr std::array<std::uint8_t, 12> date = {0x07, 0xd0, 0, 1, 0, 1};
  std::ranges::copy(date, icc.begin() + 24);
  return icc;
}

} // namespace

Chromaticities chromaticities_of(const ColourSpace& colour) {
  if (colour.cicp) {
    return chromaticities_of_code(colour.cicp->primaries);
  }
  return colour.srgb_intent ? srgb_chromaticities
                            : colour.chromaticities.value_or(srgb_chromaticities);
}

TransferCurve curve_of(const ColourSpace& colour) {
  if (colour.cicp) {
    return curve_of_code(colour.cicp->transfer);
  }
  if (icc_decides(colour)) {
    return curve_of_profile(colour);
  }
  // Writers put 1/2.2 beside sRGB pixels, as the PNG specification tells them to.
  const bool differs = colour.gamma && std::abs(*colour.gamma * 2.2 - 1) > 0.01;
  return differs && !colour.srgb_intent
             ? TransferCurve::gamma(std::clamp(1 / *colour.gamma, 0.05, 20.0))
             : TransferCurve{};
}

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
  return !icc_decides(colour) && curve_of(colour) == TransferCurve{} && has_srgb_primaries(colour);
}

bool is_plain_linear(const ColourSpace& colour) {
  return !icc_decides(colour) && curve_of(colour).is_linear() && has_srgb_primaries(colour);
}

bool can_keep(const ColourSpace& colour, FileFormat target, Format stored) {
  if (traits_of(target).is_linear) {
    return colour == ColourSpace{} || (!icc_decides(colour) && curve_of(colour).is_linear());
  }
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
  if (traits_of(target).is_linear) {
    return is_plain_linear(colour) ? ColourSpace{}
                                   : ColourSpace{.chromaticities = chromaticities_of(colour)};
  }
  if (colour.cicp &&
      (target == FileFormat::heic || target == FileFormat::avif || target == FileFormat::jxl)) {
    return {.cicp = colour.cicp};
  }
  return {.icc = icc_profile_of(colour, stored.colours())};
}

OpenProfile open_profile(const ColourSpace& colour, int colours) {
  if (!icc_decides(colour) && curve_of(colour).law != TransferCurve::Law::power) {
    return built_profile(chromaticities_of(colour), curve_of(colour), colours, false);
  }
  const Bytes icc = icc_profile_of(colour, colours);
  return Owned<void, cmsCloseProfile>(cmsOpenProfileFromMem(icc.data(), icc.size()));
}

Bytes icc_profile_of(const ColourSpace& colour, int colours) {
  if (icc_decides(colour)) {
    return colour.icc;
  }
  return saved_profile(built_profile(chromaticities_of(colour), curve_of(colour), colours, true),
                       name_of(colour));
}

Bytes adobe_rgb_profile() {
  static const Bytes profile =
      saved_profile(built_profile({0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06},
                                  TransferCurve::gamma(563.0 / 256), 3, true),
                    "Compatible with Adobe RGB (1998)");
  return profile;
}

std::string name_of(const ColourSpace& colour) {
  if (icc_decides(colour)) {
    std::array<char, 256> description{};
    if (const OpenProfile profile = open_profile(colour, 3)) {
      cmsGetProfileInfoASCII(profile.get(), cmsInfoDescription, "en", "US", description.data(),
                             description.size() - 1);
    }
    return description[0] != 0 ? description.data() : "unnamed profile";
  }
  std::string name = has_srgb_primaries(colour) ? "sRGB" : "RGB of its own primaries";
  for (const auto& [code, known] : {std::pair{9, "BT.2020"}, {11, "DCI P3"}, {12, "Display P3"}}) {
    name = chromaticities_of(colour) == chromaticities_of_code(code) ? known : name;
  }
  const TransferCurve curve = curve_of(colour);
  if (curve.law != TransferCurve::Law::power) {
    return name + (curve.law == TransferCurve::Law::pq ? " PQ" : " HLG");
  }
  if (curve.is_linear()) {
    return "linear " + name;
  }
  return curve == TransferCurve{} ? name
                                  : fmt::format("{} with gamma {:.3g}", name, curve.exponent);
}

} // namespace texel
