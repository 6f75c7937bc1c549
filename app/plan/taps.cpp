#include "plan/taps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace texel {
namespace {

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

Taps taps_along(int axis, int pixels, const family::Remap& remap, const Step& step) {
  Taps taps{.count = std::vector<int>(pixels, 1)};
  for (int i = 0; i < pixels; ++i) {
    taps.first.push_back(remap.pick(step, axis, i));
  }
  return taps;
}

Taps taps_along(int index, int pixels, const family::Resample& resample, const Step& step) {
  const family::Resample::Axis axis = resample.axis(step, index);
  const auto width = static_cast<std::size_t>(2 * support_of(axis.filter) * axis.widening());
  Taps taps{.stride = std::min<std::size_t>(axis.source_pixels, width + 2)};
  taps.weights.resize(taps.stride * pixels);
  std::vector<double> weights;
  for (int i = 0; i < pixels; ++i) {
    const Interval under = axis.taps(i);
    const int first = static_cast<int>(under.first);
    weights.clear();
    for (int j = first; j <= under.last; ++j) {
      weights.push_back(filter_weight(axis.filter, std::abs(j - axis.centre(i)) / axis.widening()));
    }
    const double total = std::reduce(weights.begin(), weights.end());
    std::ranges::transform(weights, &taps.weights[i * taps.stride],
                           [total](double weight) { return static_cast<float>(weight / total); });
    taps.first.push_back(first);
    taps.count.push_back(static_cast<int>(weights.size()));
  }
  return taps;
}

Taps taps_along(int /*axis*/, int pixels, const family::Symmetric& filter, const Step& /*step*/) {
  return {std::views::iota(-filter.radius, pixels - filter.radius) | std::ranges::to<std::vector>(),
          std::vector<int>(pixels, 2 * filter.radius + 1),
          {filter.weights.begin(), filter.weights.end()}};
}

Taps taps_along(int axis, int pixels, const family::Slide& slide, const Step& step) {
  return taps_along(
      axis, pixels,
      family::Symmetric{slide.radius, std::vector(2 * slide.radius + 1, slide.weight)}, step);
}

Taps taps_along(int /*axis*/, int /*pixels*/, const auto& /*other*/, const Step& /*step*/) {
  return {};
}

} // namespace

std::array<Taps, 2> taps_of(const Step& step) {
  const auto both = [&step](const auto& kind) {
    return std::array{taps_along(0, step.result.size.width, kind, step),
                      taps_along(1, step.result.size.height, kind, step)};
  };
  return std::visit(both, step.family);
}

} // namespace texel
