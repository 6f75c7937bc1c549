#include "plan/taps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace texel {
namespace {

// A position that is exactly between two pixels belongs to the later one, in spite of rounding.
constexpr double table_tie_break = 1e-8;
constexpr double warp_tie_break = 1e-5;

// A rotation typed with a few digits shrinks very slightly, and must not pay for twice the taps.
constexpr double least_widening = 1.001;

double cubic(double d, double b, double c) {
  if (d < 1) {
    return ((12 - 9 * b - 6 * c) * d + (12 * b + 6 * c - 18)) * d * d + (6 - 2 * b);
  }
  return (d - 2) * (d - 2) * (2 * b + 6 * c - (b + 6 * c) * d);
}

/// Up to a constant factor, for a distance inside the support.
double filter_weight(Filter filter, double distance) {
  switch (filter) {
  case Filter::lanczos3: {
    const double angle = distance * std::numbers::pi / 3;
    const double sine = std::sin(angle);
    return angle == 0 ? 3 : sine * sine * (3 - 4 * sine * sine) / (angle * angle);
  }
  case Filter::bicubic:
    return cubic(distance, 0, 0.5);
  case Filter::mitchell:
    return cubic(distance, 1.0 / 3, 1.0 / 3);
  case Filter::bilinear:
    return 1 - distance;
  default:
    return 1;
  }
}

Taps picked(double start, double length, int pixels) {
  Taps taps{.count = std::vector<int>(pixels, 1)};
  for (int i = 0; i < pixels; ++i) {
    taps.first.push_back(
        static_cast<int>(std::floor(start + (i + 0.5) * length / pixels + table_tie_break)));
  }
  return taps;
}

/// The weights for pixels from `first` on, as if the source were sharpened beforehand.
void undo_droop(double droop, int source_pixels, int& first, std::vector<double>& weights) {
  if (first + std::ssize(weights) < source_pixels) {
    weights.push_back(0);
  }
  if (first > 0) {
    weights.insert(weights.begin(), 0);
    --first;
  }
  double from_left = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double to_right = i + 1 < weights.size() ? droop * (weights[i] - weights[i + 1]) : 0;
    weights[i] += to_right - std::exchange(from_left, to_right);
  }
}

Taps resampled(const Step& step, double start, double length, int pixels, int source_pixels) {
  Filter filter = step.filter;
  const bool sharpens = step.droop > 0 && length > pixels;
  if (length == pixels && start == std::floor(start)) {
    filter = Filter::nearest; // Mitchell would blur an axis that is not scaled.
  }
  const double widening = std::max(1.0, length / pixels);
  const double reach = support_of(filter) * widening;
  Taps taps;
  taps.stride = std::min<std::size_t>(source_pixels,
                                      static_cast<std::size_t>(2 * reach) + (sharpens ? 4 : 2));
  taps.weights.resize(taps.stride * pixels);
  std::vector<double> weights;
  for (int i = 0; i < pixels; ++i) {
    const double centre = start + (i + 0.5) * length / pixels - 0.5;
    const auto bound = [&](double offset) {
      return static_cast<int>(std::clamp(std::floor(centre + offset), 0.0, source_pixels - 1.0));
    };
    int first = bound(1 - reach + table_tie_break);
    // Only a box has weight at the very end of its support.
    const int last =
        std::max(first, bound(reach + (support_of(filter) < 1 ? 1 : -1) * table_tie_break));
    weights.clear();
    for (int j = first; j <= last; ++j) {
      weights.push_back(filter_weight(filter, std::abs(j - centre) / widening));
    }
    if (sharpens) {
      undo_droop(step.droop, source_pixels, first, weights);
    }
    const double total = std::reduce(weights.begin(), weights.end());
    std::ranges::transform(weights, &taps.weights[i * taps.stride],
                           [total](double weight) { return static_cast<float>(weight / total); });
    taps.first.push_back(first);
    taps.count.push_back(static_cast<int>(weights.size()));
  }
  return taps;
}

Taps sliding(const Step& step, int pixels) {
  Taps taps{.first = std::vector<int>(pixels),
            .count = std::vector<int>(pixels, static_cast<int>(step.weights.size())),
            .weights = {step.weights.begin(), step.weights.end()}};
  std::iota(taps.first.begin(), taps.first.end(), -step.radius.width);
  return taps;
}

} // namespace

double support_of(Filter filter) {
  constexpr std::array supports = {3.0, 2.0, 2.0, 1.0, 0.5, 0.5};
  return supports.at(static_cast<std::size_t>(filter));
}

std::array<Taps, 2> taps_of(const Step& step, Size source) {
  const auto [width, height] = step.result.size;
  const Window& window = step.window;
  if (step.family == Family::resample) {
    return {resampled(step, window.x, window.width, width, source.width),
            resampled(step, window.y, window.height, height, source.height)};
  }
  if (step.family != Family::remap) {
    return {sliding(step, width), sliding(step, height)};
  }
  if (step.transposes) {
    return {picked(window.y, window.height, width), picked(window.x, window.width, height)};
  }
  return {picked(window.x, window.width, width), picked(window.y, window.height, height)};
}

std::array<WarpAxis, 2> warp_axes(const Step& step) {
  const auto axis = [&step](double per_column, double per_row, double origin) {
    WarpAxis made;
    const double scale = std::hypot(per_column, per_row);
    made.widening = step.filter != Filter::nearest && scale > least_widening ? scale : 1;
    const double reach = support_of(step.filter) * made.widening;
    made.taps = reach == 0.5 ? 1 : 2 * static_cast<int>(std::ceil(reach));
    origin += (per_column + per_row) / 2 - (made.taps > 1 ? 0.5 : 0);
    origin += support_of(step.filter) < 1 ? warp_tie_break : 0;
    made.per_column = std::llround(std::ldexp(per_column, 32));
    made.per_row = std::llround(std::ldexp(per_row, 32));
    made.origin = std::llround(std::ldexp(origin, 32));
    return made;
  };
  const std::array<double, 6>& m = step.inverse;
  return {axis(m[0], m[1], m[2]), axis(m[3], m[4], m[5])};
}

} // namespace texel
