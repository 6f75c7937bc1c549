#include "ops/pointwise.hpp"

#include <cmath>

namespace texel {
namespace {

Format with_channels(Format format, int colours, bool alpha) {
  format.channels = colours + (alpha ? 1 : 0);
  return format;
}

Step point_step(const std::string& kernel, Shape result, std::vector<float> parameters = {}) {
  return {.label = kernel, .kernel = kernel, .parameters = std::move(parameters), .result = result};
}

Steps measured(const Operation& operation, Shape source, Measure measure) {
  Step step = point_step(operation.name, source);
  step.measure = measure;
  step.mixes_channels = measure == Measure::histogram;
  return {step};
}

} // namespace

Format holding(Format format, Colour colour) {
  const bool is_grey = colour.red == colour.green && colour.green == colour.blue;
  return with_channels(format, is_grey ? format.colours() : 3,
                       format.has_alpha() || colour.alpha < 1);
}

Steps reformat(Shape source, Format format) {
  if (source.format == format) {
    return {};
  }
  return {{.label = "reformat", .result = {source.size, format}}};
}

Steps lower_per_sample(const Operation& operation, Shape source) {
  return {point_step(operation.name, source, {operation.numbers.begin(), operation.numbers.end()})};
}

Steps lower_per_pixel(const Operation& operation, Shape source) {
  Steps steps = lower_per_sample(operation, source);
  steps.front().mixes_channels = true;
  return steps;
}

Steps lower_invert(const Operation& operation, Shape source) {
  Steps steps = lower_per_sample(operation, source);
  steps.front().keeps_levels = true;
  return steps;
}

Steps lower_curve(const Operation& operation, Shape source) {
  Steps steps = lower_per_sample(operation, source);
  steps.front().uses_curves = true;
  return steps;
}

Steps lower_saturation(const Operation& operation, Shape source) {
  Steps steps = lower_per_pixel(operation, source);
  steps.front().any_scale = true;
  return steps;
}

Steps lower_gray(const Operation& /*operation*/, Shape source) {
  if (source.format.colours() == 1) {
    return {};
  }
  Step step =
      point_step("gray", {source.size, with_channels(source.format, 1, source.format.has_alpha())});
  step.mixes_channels = step.any_scale = true;
  return {step};
}

Steps lower_threshold(const Operation& operation, Shape source) {
  // Halfway between two levels, so that rounding errors decide nothing and a fused threshold
  // agrees with one that runs on the rounded image.
  const double white = white_level(source.format.depth);
  const double level = operation.numbers[0] * white / 255;
  const double limit = source.format.depth == Depth::f32 ? level : std::floor(level) + 0.5;
  Step step = point_step("threshold", source, {static_cast<float>(limit / white)});
  step.keeps_levels = true;
  return {step};
}

Steps lower_equalize(const Operation& operation, Shape source) {
  return measured(operation, source, Measure::histogram);
}

Steps lower_normalize(const Operation& operation, Shape source) {
  return measured(operation, source, Measure::range);
}

Steps lower_flatten(const Operation& operation, Shape source) {
  if (!source.format.has_alpha()) {
    return {};
  }
  const Colour given = operation.settings.background.value_or(Colour{1, 1, 1, 1});
  const auto over_white = [&given](double part) { return part * given.alpha + 1 - given.alpha; };
  const Colour solid{over_white(given.red), over_white(given.green), over_white(given.blue), 1};
  const Format format = holding(source.format, solid);
  Step step = point_step("flatten", {source.size, with_channels(format, format.colours(), false)},
                         {static_cast<float>(solid.red), static_cast<float>(solid.green),
                          static_cast<float>(solid.blue)});
  step.mixes_channels = true;
  return {step};
}

Steps lower_to_depth(const Operation& operation, Shape source) {
  Format format = source.format;
  format.depth = static_cast<Depth>(static_cast<int>(operation.numbers[0]));
  return reformat(source, format);
}

Steps lower_to_channels(const Operation& operation, Shape source) {
  Format format = source.format;
  format.channels = static_cast<int>(operation.numbers[0]);
  Steps steps;
  const auto append = [&](const Steps& more) {
    steps.insert(steps.end(), more.begin(), more.end());
    source = steps.empty() ? source : steps.back().result;
  };
  if (!format.has_alpha()) {
    append(lower_flatten(operation, source));
  }
  if (format.colours() == 1) {
    append(lower_gray(operation, source));
  }
  append(reformat(source, format));
  return steps;
}

} // namespace texel
