#include "ops/arguments.hpp"
#include "ops/lowering.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace texel {
namespace {

/// A step that mixes the pixels of a neighbourhood, and weights them by alpha if it `averages`.
Step mixing(const Lowering& in, const Family& family, Maths maths, bool averages = true) {
  Step step = in.step(family, std::move(maths));
  step.edge = in.settings.edge;
  step.weighted = averages && in.source.format.has_alpha();
  step.linear = in.curve_to_undo();
  return step;
}

Steps ranking(const Lowering& in, const Family& family, int radius) {
  Step step = in.step(family, {.kernel = in.label, .ranks = true});
  step.edge = in.settings.edge;
  return radius == 0 ? Steps{} : Steps{step};
}

Steps gaussian(const Lowering& in, double sigma, Maths maths) {
  family::Symmetric bell{static_cast<int>(std::ceil(3 * sigma))};
  for (int offset = -bell.radius; offset <= bell.radius; ++offset) {
    bell.weights.push_back(offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma, 2)));
  }
  const double total = std::reduce(bell.weights.begin(), bell.weights.end());
  for (double& weight : bell.weights) {
    weight /= total;
  }
  return bell.radius == 0 ? Steps{} : Steps{mixing(in, bell, std::move(maths))};
}

} // namespace

Steps lower(const op::Blur& blur, const Lowering& in) { return gaussian(in, blur.sigma, {}); }

Steps lower(const op::Sharpen& sharpen, const Lowering& in) {
  return gaussian(in, sharpen.sigma, {"sharpen", {static_cast<float>(sharpen.amount)}});
}

Steps lower(const op::Box& box, const Lowering& in) {
  const family::Slide mean{box.radius, 1.0 / (2 * box.radius + 1)};
  return box.radius == 0 ? Steps{} : Steps{mixing(in, mean, {})};
}

Steps lower(const op::AdaptiveThreshold& threshold, const Lowering& in) {
  // Rounding errors must not decide where a sample equals the limit, as all do in a flat area.
  constexpr double margin = 2e-6;
  const double limit = (margin - threshold.offset / 255) * white_level(in.source.format.depth);
  Step step = in.step(family::Slide{threshold.radius, 1.0 / (2 * threshold.radius + 1)},
                      {"adaptive_threshold", {static_cast<float>(limit)}});
  step.edge = in.settings.edge;
  return {step};
}

Steps lower(const op::Erode& erode, const Lowering& in) {
  return ranking(in, family::Slide{erode.radius}, erode.radius);
}

Steps lower(const op::Dilate& dilate, const Lowering& in) {
  return ranking(in, family::Slide{dilate.radius}, dilate.radius);
}

Steps lower(const op::Median& median, const Lowering& in) {
  return ranking(in, family::Stencil{{median.radius, median.radius}}, median.radius);
}

Steps lower(const op::Bilateral& bilateral, const Lowering& in) {
  const int radius = static_cast<int>(std::ceil(1.5 * bilateral.sigma_space));
  const auto halvings = [](double sigma) {
    return static_cast<float>(-0.5 * std::numbers::log2e / (sigma * sigma));
  };
  const double sigma_levels = bilateral.sigma_colour * white_level(in.source.format.depth) / 255;
  return {mixing(in, family::Stencil{{radius, radius}},
                 {"bilateral", {halvings(bilateral.sigma_space), halvings(sigma_levels)}, true})};
}

Steps lower(const op::Sobel& /*sobel*/, const Lowering& in) {
  return {mixing(in, family::Stencil{{1, 1}}, {"sobel"}, false)};
}

Steps lower(const op::Convolve& convolve, const Lowering& in) {
  double sum = 0;
  double magnitude = 0;
  for (const double weight : std::views::join(convolve.rows)) {
    sum += weight;
    magnitude += std::abs(weight);
  }
  const bool averages = std::abs(sum) > 1e-9 * magnitude;
  Maths maths{"convolve"};
  for (const double weight : std::views::join(convolve.rows)) {
    maths.parameters.push_back(static_cast<float>(averages ? weight / sum : weight));
  }
  const Size radius{static_cast<int>(convolve.rows.front().size() / 2),
                    static_cast<int>(convolve.rows.size() / 2)};
  return {mixing(in, family::Stencil{radius}, maths, averages)};
}

Steps lower(const op::Kernel& kernel, const Lowering& in) {
  op::Kernel users = kernel;
  users.radius = radius_of(kernel, in.settings);
  const int radius = users.radius.value_or(family::Stencil::unbounded);
  Step step = mixing(in, family::Stencil{{radius, radius}, users, in.settings.macros},
                     {.kernel = "user", .mixes_channels = true}, false);
  if (const auto& input = in.settings.kernel_input) {
    step.layer = placed_layer(input->second, whole_of(in.source.size), in.source.format.depth,
                              {in.settings.filter});
  }
  return {step};
}

} // namespace texel
