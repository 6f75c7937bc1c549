#include "ops/lowering.hpp"

#include <cmath>

namespace texel {
namespace {

using family::Point;

Format with_channels(Format format, int colours, bool alpha) {
  format.channels = colours + (alpha ? 1 : 0);
  return format;
}

/// Runs kernels/ops/NAME.cl, which treats red, green and blue alike.
Steps per_sample(const Lowering& in, const std::vector<double>& parameters, Point point = {}) {
  return {in.step(point, {in.label, {parameters.begin(), parameters.end()}})};
}

/// The same for a function that tells the colours apart.
Steps per_pixel(const Lowering& in, const std::vector<double>& parameters, Point point,
                Format result) {
  Steps steps = per_sample(in, parameters, point);
  steps.front().maths.mixes_channels = true;
  steps.front().result.format = result;
  return steps;
}

Steps after_measuring(Measure measure, Steps steps) {
  steps.front().maths.measure = measure;
  return steps;
}

} // namespace

Format holding(Format format, Colour colour) {
  const bool is_grey = colour.red == colour.green && colour.green == colour.blue;
  return with_channels(format, is_grey ? format.colours() : 3,
                       format.has_alpha() || colour.alpha < 1);
}

Steps reformat(Shape source, Format format) {
  const Step step{Point{}, "reformat", source, {source.size, format}};
  return source.format == format ? Steps{} : Steps{step};
}

Steps lower(const op::Invert& /*invert*/, const Lowering& in) {
  return per_sample(in, {}, {.keeps_levels = true});
}
Steps lower(const op::Gamma& gamma, const Lowering& in) { return per_sample(in, {gamma.value}); }
Steps lower(const op::Brightness& brightness, const Lowering& in) {
  return per_sample(in, {brightness.factor});
}
Steps lower(const op::Contrast& contrast, const Lowering& in) {
  return per_sample(in, {contrast.factor});
}
Steps lower(const op::Linearise& /*linearise*/, const Lowering& in) {
  return per_sample(in, {}, {.uses_curves = true});
}
Steps lower(const op::Delinearise& /*delinearise*/, const Lowering& in) {
  return per_sample(in, {}, {.uses_curves = true});
}
Steps lower(const op::Normalize& /*normalize*/, const Lowering& in) {
  return after_measuring(Measure::range, per_sample(in, {}));
}
Steps lower(const op::AutoLevels& levels, const Lowering& in) {
  const Maths maths{.kernel = "normalize",
                    .parameters = {static_cast<float>(levels.percent)},
                    .measure = levels.percent > 0 ? Measure::percentiles : Measure::range};
  return {in.step(Point{}, maths)};
}
Steps lower(const op::Equalize& /*equalize*/, const Lowering& in) {
  return after_measuring(Measure::histogram, per_pixel(in, {}, {}, in.source.format));
}
Steps lower(const op::Saturation& saturation, const Lowering& in) {
  return per_pixel(in, {saturation.factor}, {.any_scale = true}, in.source.format);
}

Steps lower(const op::Gray& /*gray*/, const Lowering& in) {
  const Format format = in.source.format;
  return format.colours() == 1
             ? Steps{}
             : per_pixel(in, {}, {.any_scale = true}, with_channels(format, 1, format.has_alpha()));
}

Steps lower(const op::Threshold& threshold, const Lowering& in) {
  if (threshold.by_otsu) {
    return {
        in.step(Point{.keeps_levels = true}, {.kernel = "otsu", .measure = Measure::otsu_level})};
  }
  // Halfway between two levels, so that rounding errors decide nothing and a fused threshold
  // agrees with one that runs on the rounded image.
  const Depth depth = in.source.format.depth;
  const double level = threshold.level * white_level(depth) / 255;
  const double limit = depth == Depth::f32 ? level : std::floor(level) + 0.5;
  return per_sample(in, {limit / white_level(depth)}, {.keeps_levels = true});
}

Steps lower(const op::Flatten& /*flatten*/, const Lowering& in) {
  if (!in.source.format.has_alpha()) {
    return {};
  }
  const Colour given = in.settings.background.value_or(Colour{1, 1, 1, 1});
  const auto over_white = [&given](double part) { return part * given.alpha + 1 - given.alpha; };
  const Colour solid{over_white(given.red), over_white(given.green), over_white(given.blue), 1};
  const Format format = holding(in.source.format, solid);
  return per_pixel(in, {solid.red, solid.green, solid.blue}, {},
                   with_channels(format, format.colours(), false));
}

Steps lower(const op::ToDepth& to, const Lowering& in) {
  return reformat(in.source, {in.source.format.channels, to.depth, in.source.format.bgr});
}

Steps lower(const op::SwapRedBlue& /*swap*/, const Lowering& in) {
  return {in.step(Point{.any_scale = true, .keeps_levels = true},
                  {.kernel = "swap_red_blue", .mixes_channels = true})};
}

Steps lower(const op::ToChannels& to, const Lowering& in) {
  const Format format{to.channels, in.source.format.depth, in.source.format.bgr};
  Steps steps;
  const auto shape = [&] { return steps.empty() ? in.source : steps.back().result; };
  if (!format.has_alpha()) {
    steps.append_range(lower(Operation{op::Flatten{}, in.settings}, shape()));
  }
  if (format.colours() == 1) {
    steps.append_range(lower(Operation{op::Gray{}, in.settings}, shape()));
  }
  steps.append_range(reformat(shape(), format));
  return steps;
}

} // namespace texel
