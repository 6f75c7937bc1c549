#include "samples/paint.hpp"
#include "samples/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace texel::samples {
namespace {

constexpr Colour grey_of(double level) { return {level, level, level}; }

/// `hue` runs once round the colour wheel from 0 to 1.
Colour colour_of_hue(double hue) {
  const auto part = [hue](double shift) {
    return std::clamp(std::abs(std::fmod(6 * hue + shift, 6) - 3) - 1, 0., 1.);
  };
  return {part(0), part(4), part(2)};
}

/// The chart without its text: five bands, `across` running from 0 to 1 along each.
Colour chart_band(int x, int y, double across) {
  if (y < 80) {
    return colour_of_hue(std::floor(across * 12) / 12);
  }
  if (y < 120) {
    return colour_of_hue(across);
  }
  if (y < 160) {
    return grey_of(y < 140 ? across : std::floor(across * 16) / 15);
  }
  if (y < 220) {
    const int line_width = 1 + x / 160;
    const std::array<int, 2> line = {x / line_width, y / line_width};
    const bool chequered = x % 160 >= 80;
    return grey_of((line[0] + (chequered ? line[1] : 0)) % 2);
  }
  return y < 350 ? grey_of(1) : Colour{0.05, 0.1, 0.45};
}

} // namespace

Image zone_plate(int side) {
  return paint({side, side}, 1, [side](double x, double y) {
    const double radius = std::hypot(x - side / 2.0, y - side / 2.0);
    // Further out the rings would be too fine for the pixels, and alias in the sample itself.
    const double strength = std::clamp((side / 2.0 - radius) / (0.04 * side), 0., 1.);
    return grey_of(0.5 + 0.5 * strength * std::cos(std::numbers::pi * radius * radius / side));
  });
}

Image chart() {
  constexpr Size size{640, 400};
  Image image = paint(size, 3, [&](double x, double y) {
    return chart_band(static_cast<int>(x), static_cast<int>(y), x / size.width);
  });
  constexpr std::string_view pangram = "Sphinx of black quartz, judge my vow";
  draw_text(image.view(), 16, 232, "texel 0123456789", 6, grey_of(0));
  draw_text(image.view(), 16, 290, pangram.substr(0, 32), 3, grey_of(0));
  draw_text(image.view(), 16, 326, pangram.substr(0, 29), 2, grey_of(0));
  draw_text(image.view(), 410, 332, pangram, 1, grey_of(0));
  draw_text(image.view(), 16, 362, "Red on blue", 3, {1, 0.1, 0.1});
  draw_text(image.view(), 230, 362, "Yellow", 3, {1, 0.9, 0});
  draw_text(image.view(), 360, 362, "White on blue", 3, grey_of(1));
  return image;
}

Image soft_alpha(Size size) {
  struct Disc {
    double x, y, softness; // As fractions of the shorter side, from the centre.
    Colour colour;
  };
  static constexpr std::array<Disc, 3> discs = {{{-0.16, 0.11, 0.22, {0.9, 0.1, 0.2}},
                                                 {0.16, 0.11, 0.08, {0.15, 0.3, 0.95}},
                                                 {0, -0.16, 0.004, {1, 0.75, 0.1, 0.8}}}};
  constexpr double radius = 0.3;
  const double unit = std::min(size.width, size.height);
  return paint(size, 4, [&](double x, double y) {
    Colour sum{0, 0, 0, 0}; // Multiplied by alpha.
    for (const Disc& disc : discs) {
      const double distance = std::hypot((x - size.width / 2.0) / unit - disc.x,
                                         (y - size.height / 2.0) / unit - disc.y);
      const double inside = std::clamp((radius - distance) / disc.softness, 0., 1.);
      const double cover = disc.colour.alpha * inside * inside * (3 - 2 * inside);
      sum = {std::lerp(sum.red, disc.colour.red, cover),
             std::lerp(sum.green, disc.colour.green, cover),
             std::lerp(sum.blue, disc.colour.blue, cover), std::lerp(sum.alpha, 1, cover)};
    }
    return sum.alpha < 0.5 / 255 ? Colour{0, 1, 0, 0}
                                 : Colour{sum.red / sum.alpha, sum.green / sum.alpha,
                                          sum.blue / sum.alpha, sum.alpha};
  });
}

} // namespace texel::samples
