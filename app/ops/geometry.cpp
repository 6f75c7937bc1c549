#include "ops/geometry.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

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
    return {rounded_side(box.width.value_or(width)), rounded_side(box.height.value_or(height))};
  }
  const double box_width = box.width.value_or(0);
  const double box_height = box.height.value_or(0);
  const bool width_is_tighter = box_width * height <= box_height * width;
  if (!box.height || (box.width && width_is_tighter == (box.fit == Geometry::Fit::inside))) {
    return {rounded_side(box_width), rounded_side(height * box_width / width)};
  }
  return {rounded_side(width * box_height / height), rounded_side(box_height)};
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
    size = {rounded_side(source.width * width.value_or(height.value_or(100)) / 100),
            rounded_side(source.height * height.value_or(width.value_or(100)) / 100)};
  } else {
    const double scale = std::sqrt(width.value_or(1) / static_cast<double>(source.pixels()));
    size = {rounded_side(source.width * scale), rounded_side(source.height * scale)};
  }
  if (only == Only::shrink) {
    return at_most(size, source);
  }
  if (only == Only::enlarge) {
    return {std::max(size.width, source.width), std::max(size.height, source.height)};
  }
  return size;
}

Rect united(std::optional<Rect> first, Rect second) {
  const Rect other = first.value_or(second);
  const int x = std::min(other.x, second.x);
  const int y = std::min(other.y, second.y);
  return {x, y, std::max(other.right(), second.right()) - x,
          std::max(other.bottom(), second.bottom()) - y};
}

Rect placed_in(Size frame, Size size, Gravity gravity, int margin) {
  constexpr std::array eastwards = {0, 0, 1, 1, 1, 0, -1, -1, -1, 0};
  constexpr std::array southwards = {0, -1, -1, 0, 1, 1, 1, 0, -1, 0};
  const auto start = [margin](int room, int pull) { return room * (pull + 1) / 2 - pull * margin; };
  return {start(frame.width - size.width, eastwards.at(std::to_underlying(gravity))),
          start(frame.height - size.height, southwards.at(std::to_underlying(gravity))), size.width,
          size.height};
}

std::string to_string(const Geometry& geometry) {
  const auto mark = [](auto value, std::array<std::string_view, 3> marks) {
    return marks.at(std::to_underlying(value));
  };
  return fmt::format("{}{}{}{}{}", geometry.width ? fmt::format("{}", *geometry.width) : "",
                     geometry.height ? fmt::format("x{}", *geometry.height) : "",
                     mark(geometry.unit, {"", "%", "@"}), mark(geometry.fit, {"", "^", "!"}),
                     mark(geometry.only, {"", ">", "<"}));
}

std::optional<Geometry> parse_geometry(std::string_view text) {
  std::string rest = lower_case(stripped(text));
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
  geometry.width = width > 0 ? width : std::nullopt;
  geometry.height = height > 0 ? height : std::nullopt;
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
