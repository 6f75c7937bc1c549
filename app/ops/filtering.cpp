#include "ops/filtering.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace texel {
namespace {

/// A step that averages a square with the maths in kernels/ops/NAME.cl.
Step averaging(Family family, const Operation& operation, Shape source, int radius) {
  return {.family = family,
          .label = operation.name,
          .kernel = operation.name,
          .result = source,
          .weighted = source.format.has_alpha(),
          .linear = curve_to_undo(operation.settings),
          .radius = {radius, radius},
          .edge = operation.settings.edge};
}

Step ranking(Family family, const Operation& operation, Shape source) {
  Step step = averaging(family, operation, source, static_cast<int>(operation.numbers[0]));
  step.weighted = false;
  step.linear.reset();
  step.ranks = true;
  return step;
}

Steps unless_empty(const Step& step) { return step.radius.width == 0 ? Steps{} : Steps{step}; }

Step gaussian(const Operation& operation, Shape source) {
  const double sigma = operation.numbers[0];
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  Step step = averaging(Family::symmetric, operation, source, radius);
  for (int offset = -radius; offset <= radius; ++offset) {
    step.weights.push_back(offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma, 2)));
  }
  const double total = std::reduce(step.weights.begin(), step.weights.end());
  for (double& weight : step.weights) {
    weight /= total;
  }
  return step;
}

} // namespace

Steps lower_blur(const Operation& operation, Shape source) {
  Step step = gaussian(operation, source);
  step.kernel.clear();
  return unless_empty(step);
}

Steps lower_sharpen(const Operation& operation, Shape source) {
  Step step = gaussian(operation, source);
  step.parameters = {static_cast<float>(operation.numbers[1])};
  step.only_crispens = true;
  return unless_empty(step);
}

Steps lower_box(const Operation& operation, Shape source) {
  const int radius = static_cast<int>(operation.numbers[0]);
  Step step = averaging(Family::slide, operation, source, radius);
  step.kernel = "sum";
  step.weights.assign(2 * radius + 1, 1.0 / (2 * radius + 1));
  return unless_empty(step);
}

Steps lower_extreme(const Operation& operation, Shape source) {
  Step step = ranking(Family::slide, operation, source);
  step.weights.assign(2 * step.radius.width + 1, 1.0);
  return unless_empty(step);
}

Steps lower_median(const Operation& operation, Shape source) {
  return unless_empty(ranking(Family::window, operation, source));
}

Steps lower_bilateral(const Operation& operation, Shape source) {
  const int radius = static_cast<int>(std::ceil(1.5 * operation.numbers[0]));
  Step step = averaging(Family::window, operation, source, radius);
  step.mixes_channels = true;
  const auto halvings = [](double sigma) {
    return static_cast<float>(-0.5 * std::numbers::log2e / (sigma * sigma));
  };
  step.parameters = {halvings(operation.numbers[0]),
                     halvings(operation.numbers[1] * white_level(source.format.depth) / 255)};
  return {step};
}

Steps lower_stencil(const Operation& operation, Shape source) {
  Step step = averaging(Family::window, operation, source, 1);
  step.weighted = false;
  step.parameters.assign(operation.numbers.begin(), operation.numbers.end());
  return {step};
}

Steps lower_convolve(const Operation& operation, Shape source) {
  const std::span<const double> mask = std::span(operation.numbers).subspan(2);
  double sum = 0;
  double magnitude = 0;
  for (const double weight : mask) {
    sum += weight;
    magnitude += std::abs(weight);
  }
  const bool averages = std::abs(sum) > 1e-9 * magnitude;

  Step step = averaging(Family::window, operation, source, 0);
  step.radius = {static_cast<int>(operation.numbers[0]) / 2,
                 static_cast<int>(operation.numbers[1]) / 2};
  step.weighted = step.weighted && averages;
  for (const double weight : mask) {
    step.parameters.push_back(static_cast<float>(averages ? weight / sum : weight));
  }
  return {step};
}

Steps lower_user_kernel(const Operation& operation, Shape source) {
  Step step = averaging(Family::window, operation, source, static_cast<int>(operation.numbers[0]));
  step.kernel = "user";
  step.weighted = false;
  step.mixes_channels = true;
  step.user_file = operation.argument;
  step.user_source = operation.source;
  return {step};
}

} // namespace texel
