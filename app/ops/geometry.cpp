#include "ops/geometry.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

std::optional<int> parse_coordinate(std::string_view text) {
  const auto value = parse_number(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) > largest_side) {
    return std::nullopt;
  }
  return static_cast<int>(*value);
}

/// An empty side is 0. A sign would be an offset, which a size does not take.
std::optional<double> parse_side(std::string_view text, Geometry::Unit unit) {
  if (text.empty()) {
    return 0;
  }
  const auto value = parse_number(text);
  if (!value || *value <= 0 || text.front() == '+') {
    return std::nullopt;
  }
  if (unit == Geometry::Unit::pixels && !parse_coordinate(text)) {
    return std::nullopt;
  }
  return value;
}

Size fitted(Size source, const Geometry& box) {
  const double width = source.width;
  const double height = source.height;
  if (box.fit == Geometry::Fit::stretch) {
    return {rounded_side(box.width > 0 ? box.width : width),
            rounded_side(box.height > 0 ? box.height : height)};
  }
  const bool width_is_tighter = box.width * height <= box.height * width;
  const bool width_decides =
      box.height == 0 || (box.width > 0 && width_is_tighter == (box.fit == Geometry::Fit::inside));
  if (width_decides) {
    return {rounded_side(box.width), rounded_side(height * box.width / width)};
  }
  return {rounded_side(width * box.height / height), rounded_side(box.height)};
}

} // namespace

int rounded_side(double side) {
  // The margin keeps a half that came from decimal text, such as 1.005 * 100, rounding up.
  const double rounded = std::max(1.0, std::floor(side + 0.5 + 1e-9));
  if (rounded > largest_side) {
    throw Error(fmt::format("the result would have a side of {:.0f} pixels; the limit is {}",
                            rounded, largest_side));
  }
  return static_cast<int>(rounded);
}

Size Geometry::apply(Size source) const {
  Size size;
  if (unit == Unit::pixels) {
    size = fitted(source, *this);
  } else if (unit == Unit::percent) {
    size = {rounded_side(source.width * (width > 0 ? width : height) / 100),
            rounded_side(source.height * (height > 0 ? height : width) / 100)};
  } else {
    const double scale = std::sqrt(width / static_cast<double>(source.pixels()));
    size = {rounded_side(source.width * scale), rounded_side(source.height * scale)};
  }
  if (only == Only::shrink) {
    return {std::min(size.width, source.width), std::min(size.height, source.height)};
  }
  if (only == Only::enlarge) {
    return {std::max(size.width, source.width), std::max(size.height, source.height)};
  }
  return size;
}

std::optional<Geometry> parse_geometry(std::string_view text) {
  std::string rest = lower_case(trim(text));
  const auto take = [&rest](char flag) {
    const bool found = rest.ends_with(flag);
    rest.resize(rest.size() - (found ? 1 : 0));
    return found;
  };
  Geometry geometry;
  for (bool found = true; found;) {
    const Geometry before = geometry;
    if (geometry.unit == Geometry::Unit::pixels) {
      geometry.unit = take('%')   ? Geometry::Unit::percent
                      : take('@') ? Geometry::Unit::area
                                  : geometry.unit;
    }
    if (geometry.fit == Geometry::Fit::inside) {
      geometry.fit = take('!')   ? Geometry::Fit::stretch
                     : take('^') ? Geometry::Fit::cover
                                 : geometry.fit;
    }
    if (geometry.only == Geometry::Only::any) {
      geometry.only = take('>')   ? Geometry::Only::shrink
                      : take('<') ? Geometry::Only::enlarge
                                  : geometry.only;
    }
    found =
        geometry.unit != before.unit || geometry.fit != before.fit || geometry.only != before.only;
  }

  std::vector<std::string_view> sides = split(rest, 'x');
  if (geometry.unit == Geometry::Unit::percent && sides.size() == 2 && sides[0].ends_with('%')) {
    sides[0].remove_suffix(1);
  }
  if (sides.size() > (geometry.unit == Geometry::Unit::area ? 1U : 2U)) {
    return std::nullopt;
  }
  sides.resize(2);
  const auto width = parse_side(sides[0], geometry.unit);
  const auto height = parse_side(sides[1], geometry.unit);
  if (!width || !height || *width + *height == 0) {
    return std::nullopt;
  }
  geometry.width = *width;
  geometry.height = *height;
  return geometry;
}

std::optional<Size> parse_size(std::string_view text) {
  const std::string lowered = lower_case(text);
  const auto sides = split(lowered, 'x');
  const auto width = parse_side(sides.front(), Geometry::Unit::pixels);
  const auto height = parse_side(sides.back(), Geometry::Unit::pixels);
  if (sides.size() != 2 || width.value_or(0) == 0 || height.value_or(0) == 0) {
    return std::nullopt;
  }
  return Size{static_cast<int>(*width), static_cast<int>(*height)};
}

std::optional<Rect> parse_region(std::string_view text) {
  const std::size_t x_start = text.find_first_of("+-");
  const auto size = parse_size(text.substr(0, x_start));
  if (!size) {
    return std::nullopt;
  }
  if (x_start == std::string_view::npos) {
    return Rect{0, 0, size->width, size->height};
  }
  const std::size_t y_start = std::min(text.find_first_of("+-", x_start + 1), text.size());
  const auto x = parse_coordinate(text.substr(x_start, y_start - x_start));
  const auto y = parse_coordinate(text.substr(y_start));
  if (!x || !y) {
    return std::nullopt;
  }
  return Rect{*x, *y, size->width, size->height};
}

} // namespace texel
