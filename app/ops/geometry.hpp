#pragma once

#include <texel/image.hpp>

#include <optional>
#include <string_view>

namespace texel {

/// A size in one of ImageMagick's forms, to be applied to an image.
struct Geometry {
  enum class Unit : std::uint8_t { pixels, percent, area };
  enum class Fit : std::uint8_t { inside, cover, stretch };
  enum class Only : std::uint8_t { any, shrink, enlarge };

  double width = 0; ///< 0 if not given. The area, for Unit::area.
  double height = 0;
  Unit unit = Unit::pixels;
  Fit fit = Fit::inside;
  Only only = Only::any;

  /// Throws an Error if a side would pass `largest_side`.
  Size apply(Size source) const;
};

// Each gives nothing for text that is not of its form.
std::optional<Geometry> parse_geometry(std::string_view text);
std::optional<Size> parse_size(std::string_view text);   ///< WxH
std::optional<Rect> parse_region(std::string_view text); ///< WxH+X+Y; the offset may be left out

/// Rounds half up, to at least 1. Throws an Error past `largest_side`.
int rounded_side(double side);

} // namespace texel
