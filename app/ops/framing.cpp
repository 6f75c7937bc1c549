#include "ops/framing.hpp"

#include "core/orientation.hpp"
#include "ops/geometry.hpp"
#include "ops/pointwise.hpp"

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

Window whole(Size size) { return window_of({0, 0, size.width, size.height}); }

Size size_at(const Operation& operation, std::size_t index) {
  return {static_cast<int>(operation.numbers[index]),
          static_cast<int>(operation.numbers[index + 1])};
}

Step moved(const Operation& operation, Shape source, Window window, Size size) {
  return {.family = Family::remap,
          .label = operation.name,
          .result = {size, source.format},
          .window = window};
}

Step interpolated(Step step, Family family, const Operation& operation, Filter fallback) {
  step.family = family;
  step.filter = operation.settings.filter.value_or(fallback);
  step.weighted = step.filter != Filter::nearest && step.result.format.has_alpha();
  step.linear = step.filter != Filter::nearest ? curve_to_undo(operation.settings) : std::nullopt;
  return step;
}

Steps scaled(const Operation& operation, Shape source, Window window, Size size) {
  const bool only_moves = window.width == size.width && window.height == size.height &&
                          window.x == std::floor(window.x) && window.y == std::floor(window.y);
  if (only_moves && size == source.size) {
    return {};
  }
  const Step step = moved(operation, source, window, size);
  if (only_moves || operation.settings.filter == Filter::nearest) {
    return {step};
  }
  return {interpolated(step, Family::resample, operation, Filter::lanczos3)};
}

/// Appends a step that shows the background, first widening the format if the colour needs it.
Steps on_background(Steps steps, const Operation& operation, Shape source, Step step) {
  step.background = operation.settings.background.value_or(
      source.format.has_alpha() ? Colour{0, 0, 0, 0} : Colour{1, 1, 1, 1});
  step.result.format = holding(source.format, step.background);
  step.weighted = step.filter != Filter::nearest && step.result.format.has_alpha();
  for (const Step& widening : reformat(source, step.result.format)) {
    steps.push_back(widening);
  }
  steps.push_back(step);
  return steps;
}

/// Scales the whole source to `place` on a canvas.
Steps placed(const Operation& operation, Shape source, Rect place, Size canvas) {
  const Shape inner{place.size(), source.format};
  const Window window = window_of({-place.x, -place.y, canvas.width, canvas.height});
  return on_background(scaled(operation, source, whole(source.size), place.size()), operation,
                       inner, moved(operation, inner, window, canvas));
}

Steps oriented(const Operation& operation, Shape source, int exif) {
  if (exif == 1) {
    return {};
  }
  const auto [width, height] = source.size;
  const auto [backwards_x, backwards_y, transposes] = orientation_of(exif);
  const Rect area{backwards_x ? width : 0, backwards_y ? height : 0, backwards_x ? -width : width,
                  backwards_y ? -height : height};
  Step step = moved(operation, source, window_of(area), source.size);
  if (transposes) {
    step.transposes = true;
    step.result.size = {height, width};
  }
  return {step};
}

Steps warped(const Operation& operation, Shape source, const std::array<double, 6>& inverse,
             Size size) {
  for (const std::size_t row : {0, 3}) {
    if (std::abs(inverse[row]) * size.width + std::abs(inverse[row + 1]) * size.height +
            std::abs(inverse[row + 2]) >
        0x1p30) {
      throw Error(fmt::format("--{} reaches more than 2^30 pixels away", operation.name));
    }
  }
  Step step =
      interpolated(moved(operation, source, {}, size), Family::warp, operation, Filter::bilinear);
  step.inverse = inverse;
  step.edge = Edge::zero; // What a sampler reads outside, before the background is added.
  return on_background({}, operation, source, step);
}

} // namespace

Steps lower_resize(const Operation& operation, Shape source) {
  const Size size = parse_geometry(operation.argument).value().apply(source.size);
  return scaled(operation, source, whole(source.size), size);
}

Steps lower_cover(const Operation& operation, Shape source) {
  const Size size = size_at(operation, 0);
  const Size filled =
      Geometry{.width = 1.0 * size.width, .height = 1.0 * size.height, .fit = Geometry::Fit::cover}
          .apply(source.size);
  const Window kept = window_of({(filled.width - size.width) / 2, (filled.height - size.height) / 2,
                                 size.width, size.height});
  const auto [width, height] = source.size;
  return scaled(operation, source,
                {kept.x * width / filled.width, kept.y * height / filled.height,
                 kept.width * width / filled.width, kept.height * height / filled.height},
                size);
}

Steps lower_pad(const Operation& operation, Shape source) {
  const Size canvas = size_at(operation, 0);
  const Size inner = Geometry{1.0 * canvas.width, 1.0 * canvas.height}.apply(source.size);
  return placed(operation, source,
                {(canvas.width - inner.width) / 2, (canvas.height - inner.height) / 2, inner.width,
                 inner.height},
                canvas);
}

Steps lower_zoom(const Operation& operation, Shape source) {
  const double factor = operation.numbers[0];
  const auto [width, height] = source.size;
  const double centre_x = operation.numbers[1] + operation.numbers[2] * width;
  const double centre_y = operation.numbers[3] + operation.numbers[4] * height;
  if (factor >= 1) {
    const auto start = [factor](double centre, int side) {
      return std::clamp(centre - side / factor / 2, 0.0, side - side / factor);
    };
    return scaled(
        operation, source,
        {start(centre_x, width), start(centre_y, height), width / factor, height / factor},
        source.size);
  }
  const Size inner{rounded_side(width * factor), rounded_side(height * factor)};
  const auto offset = [](double centre, int side, int inner_side) {
    return static_cast<int>(
        std::clamp(side / 2.0 - centre * inner_side / side, 0.0, 1.0 * side - inner_side));
  };
  return placed(operation, source,
                {offset(centre_x, width, inner.width), offset(centre_y, height, inner.height),
                 inner.width, inner.height},
                source.size);
}

Steps lower_resample(const Operation& operation, Shape source) {
  const std::vector<double>& numbers = operation.numbers;
  const Window window{numbers[0], numbers[1], numbers[2], numbers[3]};
  const Size size = size_at(operation, 4);
  // A filter only needs each result pixel's centre in the image, as at the odd side of a JPEG's
  // halved chroma.
  const double spare_pixels = operation.settings.filter == Filter::nearest ? 0 : 0.5;
  const auto leaves = [&](double start, double length, int pixels, int side) {
    const double slack = spare_pixels * length / pixels + 1e-7;
    return start < -slack || start + length > side + slack;
  };
  if (leaves(window.x, window.width, size.width, source.size.width) ||
      leaves(window.y, window.height, size.height, source.size.height)) {
    throw Error(fmt::format("the window {} leaves the {} image", operation.argument,
                            to_string(source.size)));
  }
  Steps steps = scaled(operation, source, window, size);
  for (Step& step : steps) {
    // Half the variance of the mean's positions, in the source's pixels.
    step.droop = (1 - 1 / (numbers[6] * numbers[6])) / 24;
  }
  return steps;
}

Steps lower_crop(const Operation& operation, Shape source) {
  const auto [x, y] = size_at(operation, 0);
  const auto [width, height] = size_at(operation, 2);
  Rect area{std::max(x, 0), std::max(y, 0)};
  area.width = std::min(x + width, source.size.width) - area.x;
  area.height = std::min(y + height, source.size.height) - area.y;
  if (area.width < 1 || area.height < 1) {
    throw Error(fmt::format("--crop {} lies outside the {} image", operation.argument,
                            to_string(source.size)));
  }
  return scaled(operation, source, window_of(area), area.size());
}

Steps lower_flip(const Operation& operation, Shape source) {
  return oriented(operation, source, operation.numbers[0] == 0 ? 2 : 4);
}

Steps lower_orient(const Operation& operation, Shape source) {
  return oriented(operation, source, static_cast<int>(operation.numbers[0]));
}

Steps lower_rotate(const Operation& operation, Shape source) {
  const double degrees = std::fmod(operation.numbers[0], 360);
  if (std::fmod(degrees, 90) == 0) {
    constexpr std::array exif_of_quarter_turns = {1, 6, 3, 8};
    return oriented(operation, source,
                    exif_of_quarter_turns.at((static_cast<int>(degrees) / 90 + 4) % 4));
  }
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const auto [width, height] = source.size;
  const auto spanned = [&](int along, int across) {
    return rounded_side(std::ceil(along * std::abs(cosine) + across * std::abs(sine) - 1e-6));
  };
  const Size size{spanned(width, height), spanned(height, width)};
  return warped(operation, source,
                {cosine, sine, (width - cosine * size.width - sine * size.height) / 2, -sine,
                 cosine, (height + sine * size.width - cosine * size.height) / 2},
                size);
}

Steps lower_affine(const Operation& operation, Shape source) {
  std::array<double, 6> inverse{};
  std::copy_n(operation.numbers.begin(), inverse.size(), inverse.begin());
  if (inverse == std::array<double, 6>{1, 0, 0, 0, 1, 0}) {
    return {};
  }
  return warped(operation, source, inverse, source.size);
}

} // namespace texel
