#pragma once

#include <texel/pipeline.hpp>

#include <algorithm>
#include <optional>
#include <string_view>

namespace texel {

/// A warp reads the square of this many pixels for each that it makes.
constexpr double largest_warp_shrink = 100;

/// A size in one of ImageMagick's forms, to be applied to an image.
struct Geometry {
  enum class Unit : std::uint8_t { pixels, percent, area };
  enum class Fit : std::uint8_t { inside, cover, stretch };
  enum class Only : std::uint8_t { any, shrink, enlarge };

  std::optional<double> width; ///< The area, for Unit::area.
  std::optional<double> height;
  Unit unit = Unit::pixels;
  Fit fit = Fit::inside;
  Only only = Only::any;

  static Geometry of(Size box, Fit fit) { return {box.width, box.height, Unit::pixels, fit}; }
  /// Throws an Error if a side would pass `largest_side`.
  Size apply(Size source) const;
  bool operator==(const Geometry&) const = default;
};

std::string to_string(const Geometry& geometry);

// Each gives nothing for text that is not of its form.
std::optional<Geometry> parse_geometry(std::string_view text);
std::optional<Size> parse_size(std::string_view text);   ///< WxH
std::optional<Rect> parse_region(std::string_view text); ///< WxH+X+Y; the offset may be left out

/// Where the gravity puts something of one size in a frame, at a margin from the sides it names.
Rect placed_in(Size frame, Size size, Gravity gravity, int margin = 0);

/// The smallest rectangle around both.
Rect united(std::optional<Rect> first, Rect second);

constexpr Rect whole_of(Size size) { return {0, 0, size.width, size.height}; }

constexpr Size at_most(Size size, Size limit) {
  return {std::min(size.width, limit.width), std::min(size.height, limit.height)};
}

/// Rounds half up, to at least 1. Throws an Error past `largest_side`.
int rounded_side(double side);

} // namespace texel
