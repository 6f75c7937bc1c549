#include "core/orientation.hpp"
#include "ops/catalogue.hpp"
#include "ops/lowering.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace texel {
namespace {

Window window_of(Rect area) {
  return {1.0 * area.x, 1.0 * area.y, 1.0 * area.width, 1.0 * area.height};
}

Step reframed(const Lowering& in, const Family& family, Size size,
              Filter filter = Filter::nearest) {
  Step step = in.step(family);
  step.result.size = size;
  step.weighted = filter != Filter::nearest && in.source.format.has_alpha();
  step.linear = filter != Filter::nearest ? in.curve_to_undo() : std::nullopt;
  return step;
}

Steps scaled(const Lowering& in, Window window, Size size) {
  const bool only_moves = window.width == size.width && window.height == size.height &&
                          window.x == std::floor(window.x) && window.y == std::floor(window.y);
  if (only_moves && size == in.source.size) {
    return {};
  }
  const Filter filter = in.settings.filter.value_or(Filter::lanczos3);
  if (only_moves || filter == Filter::nearest) {
    return {reframed(in, family::Remap{window}, size)};
  }
  return {reframed(in, family::Resample{window, filter}, size, filter)};
}

Steps scaled(const Lowering& in, Size size) {
  return scaled(in, window_of(whole_of(in.source.size)), size);
}

Size scaled_size(const Lowering& in, const Geometry& geometry) {
  const Size size = geometry.apply(in.source.size);
  return in.settings.enlarges ? size : at_most(size, in.source.size);
}

/// Appends a step that shows the background, first widening the format if the colour needs it.
template <typename Kind>
Steps on_background(Steps steps, Lowering in, Kind kind, Size size, Filter filter) {
  kind.background = in.settings.background.value_or(
      in.source.format.has_alpha() ? Colour{0, 0, 0, 0} : Colour{1, 1, 1, 1});
  const Format widened = holding(in.source.format, kind.background);
  steps.append_range(reformat(in.source, widened));
  in.source.format = widened;
  steps.push_back(reframed(in, kind, size, filter));
  return steps;
}

/// Scales the whole source to `place` on a canvas.
Steps on_canvas(const Lowering& in, Rect place, Size canvas) {
  const Window window = window_of({-place.x, -place.y, canvas.width, canvas.height});
  return on_background(scaled(in, place.size()),
                       {in.label, in.settings, {place.size(), in.source.format}},
                       family::Remap{window}, canvas, Filter::nearest);
}

/// A step for each axis that has too many pixels.
Steps cropped_to_detail(Steps steps, Lowering in, Size size) {
  for (const Size kept : {Size{size.width, in.source.size.height}, size}) {
    const Size slack{in.source.size.width - kept.width, in.source.size.height - kept.height};
    if (slack != Size{}) {
      steps.push_back(
          reframed(in, family::Remap{.window = window_of(whole_of(kept)), .slack = slack}, kept));
      steps.back().maths.measure = Measure::detail;
      in.source.size = kept;
    }
  }
  return steps;
}

Steps interpolated(const Lowering& in, family::Warp warp, Size size) {
  warp.filter = in.settings.filter.value_or(Filter::bilinear);
  Steps steps = on_background({}, in, warp, size, warp.filter);
  steps.back().edge = Edge::zero; // What a sampler reads outside, before the background is added.
  return steps;
}

Steps warped(const Lowering& in, const Affine& inverse, Size size) {
  for (const std::size_t row : {0, 3}) {
    if (std::abs(inverse[row]) * size.width + std::abs(inverse[row + 1]) * size.height +
            std::abs(inverse[row + 2]) >
        0x1p30) {
      throw Error(fmt::format("--{} reaches more than 2^30 pixels away", in.label));
    }
  }
  return interpolated(in, {inverse}, size);
}

} // namespace

Steps lower(const op::Resize& resize, const Lowering& in) {
  return scaled(in, scaled_size(in, resize.geometry));
}

Steps lower(const op::Cover& cover, const Lowering& in) {
  const Size filled = scaled_size(in, Geometry::of(cover.size, Geometry::Fit::cover));
  const Size size = at_most(cover.size, filled);
  if (in.settings.gravity == Gravity::automatic) {
    return cropped_to_detail(scaled(in, filled),
                             {in.label, in.settings, {filled, in.source.format}}, size);
  }
  const Window kept =
      window_of(placed_in(filled, size, in.settings.gravity.value_or(Gravity::centre)));
  const auto [width, height] = in.source.size;
  return scaled(in,
                {kept.x * width / filled.width, kept.y * height / filled.height,
                 kept.width * width / filled.width, kept.height * height / filled.height},
                size);
}

Steps lower(const op::Pad& pad, const Lowering& in) {
  const Size inner = scaled_size(in, Geometry::of(pad.size, Geometry::Fit::inside));
  return on_canvas(in, placed_in(pad.size, inner, in.settings.gravity.value_or(Gravity::centre)),
                   pad.size);
}

Steps lower(const op::Zoom& zoom, const Lowering& in) {
  const double factor = zoom.factor;
  const auto [width, height] = in.source.size;
  const double centre_x = zoom.centre[0].of(width);
  const double centre_y = zoom.centre[1].of(height);
  if (factor >= 1) {
    const auto start = [factor](double centre, int side) {
      return std::clamp(centre - side / factor / 2, 0.0, side - side / factor);
    };
    return scaled(
        in, {start(centre_x, width), start(centre_y, height), width / factor, height / factor},
        in.source.size);
  }
  const Size inner{rounded_side(width * factor), rounded_side(height * factor)};
  const auto offset = [](double centre, int side, int inner_side) {
    return static_cast<int>(
        std::clamp(side / 2.0 - centre * inner_side / side, 0.0, 1.0 * side - inner_side));
  };
  return on_canvas(in,
                   {offset(centre_x, width, inner.width), offset(centre_y, height, inner.height),
                    inner.width, inner.height},
                   in.source.size);
}

Steps lower(const op::Resample& resample, const Lowering& in) {
  const auto& [window, size] = resample;
  // A filter only needs each result pixel's centre in the image.
  const double spare_pixels = in.settings.filter == Filter::nearest ? 0 : 0.5;
  const auto leaves = [&](double start, double length, int pixels, int side) {
    const double slack = spare_pixels * length / pixels + 1e-7;
    return start < -slack || start + length > side + slack;
  };
  if (leaves(window.x, window.width, size.width, in.source.size.width) ||
      leaves(window.y, window.height, size.height, in.source.size.height)) {
    throw Error(fmt::format("--{} leaves the {} image", description_of(resample),
                            to_string(in.source.size)));
  }
  return scaled(in, window, size);
}

Steps lower(const op::Crop& crop, const Lowering& in) {
  const Size source = in.source.size;
  if (!crop.corner && in.settings.gravity == Gravity::automatic) {
    return cropped_to_detail({}, in, at_most(crop.size, source));
  }
  const Rect placed =
      placed_in(source, crop.size, in.settings.gravity.value_or(Gravity::north_west));
  const auto [x, y] = crop.corner.value_or(std::array{placed.x, placed.y});
  Rect area{std::max(x, 0), std::max(y, 0)};
  area.width = std::min(x + crop.size.width, source.width) - area.x;
  area.height = std::min(y + crop.size.height, source.height) - area.y;
  if (area.width < 1 || area.height < 1) {
    throw Error(
        fmt::format("--{} lies outside the {} image", description_of(crop), to_string(source)));
  }
  return scaled(in, window_of(area), area.size());
}

Steps lower(const op::Trim& /*trim*/, const Lowering& /*in*/) { return {}; }

Steps lower(const op::Flip& flip, const Lowering& in) {
  return lower(op::Orient{flip.direction == Flip::horizontal ? 2 : 4}, in);
}

Steps lower(const op::Orient& orient, const Lowering& in) {
  if (orient.exif == 1) {
    return {};
  }
  const auto [width, height] = in.source.size;
  const auto [backwards_x, backwards_y, transposes] = orientation_of(orient.exif);
  const Rect area{backwards_x ? width : 0, backwards_y ? height : 0, backwards_x ? -width : width,
                  backwards_y ? -height : height};
  return {reframed(in, family::Remap{window_of(area), transposes},
                   transposes ? Size{height, width} : in.source.size)};
}

Steps lower(const op::Rotate& rotate, const Lowering& in) {
  const double degrees = std::fmod(rotate.degrees, 360);
  if (std::fmod(degrees, 90) == 0) {
    constexpr std::array exif_of_quarter_turns = {1, 6, 3, 8};
    return lower(op::Orient{exif_of_quarter_turns.at((static_cast<int>(degrees) / 90 + 4) % 4)},
                 in);
  }
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const auto [width, height] = in.source.size;
  const auto spanned = [&](int along, int across) {
    return rounded_side(std::ceil(along * std::abs(cosine) + across * std::abs(sine) - 1e-6));
  };
  const Size size{spanned(width, height), spanned(height, width)};
  return warped(in,
                {cosine, sine, (width - cosine * size.width - sine * size.height) / 2, -sine,
                 cosine, (height + sine * size.width - cosine * size.height) / 2},
                size);
}

Steps lower(const op::Affine& affine, const Lowering& in) {
  return affine.matrix == Affine{1, 0, 0, 0, 1, 0}
             ? Steps{}
             : warped(in, inverse_of(affine.matrix), in.source.size);
}

Steps lower(const op::Perspective& perspective, const Lowering& in) {
  const Size size = in.source.size;
  const Projection map(size, quadrilateral_of(perspective.corners, size));
  for (const int axis : {0, 1}) {
    if (!(map.steepness.at(axis).any_way <= largest_warp_shrink &&
          std::abs(map.coordinate_at(axis, 0, 0)) <= largest_side)) {
      throw Error(fmt::format(
          "--perspective lies too far from the image, or shrinks a part of it more than {} times",
          largest_warp_shrink));
    }
  }
  return interpolated(in, {map}, size);
}

} // namespace texel
