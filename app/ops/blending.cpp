#include "ops/lowering.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

Shape upright_shape(const Layer& layer) {
  return Pipeline().orient(layer.orientation).result_shape(layer.pixels->shape());
}

/// The layer upright and scaled to its place, with a sample for every `step` pixels of the image.
family::Blend placed_layer(const Layer& layer, Rect place, Depth image_depth, Settings scaling,
                           Size step = {1, 1}) {
  const Shape own = upright_shape(layer);
  const bool scales = place.size() != own.size;
  scaling.filter = scales ? scaling.filter : Filter::box;
  Pipeline steps(scaling);
  if (layer.orientation != 1) {
    steps.orient(layer.orientation);
  }
  // Whole samples may reach a little past the layer.
  const Size before{place.x & (step.width - 1), place.y & (step.height - 1)};
  const Size samples{(before.width + place.width + step.width - 1) / step.width,
                     (before.height + place.height + step.height - 1) / step.height};
  if (step != Size{1, 1}) {
    steps.to_channels(own.format.colours() + 1);
  }
  if (scales || step != Size{1, 1}) {
    const double across = 1.0 * own.size.width / place.width;
    const double down = 1.0 * own.size.height / place.height;
    const Window window{-before.width * across, -before.height * down,
                        samples.width * step.width * across, samples.height * step.height * down};
    Operation::append(steps,
                      op::Resample{.window = window, .size = samples, .fades = step != Size{1, 1}});
  }
  if (scales) {
    // Deeper than either image, so that the result is rounded only once.
    steps.to_depth(std::max(own.format.depth, image_depth) == Depth::u8 ? Depth::u16 : Depth::f32);
  }
  return {layer.pixels,
          steps,
          steps.result_shape(layer.pixels->shape()).format,
          {(place.x - before.width) / step.width, (place.y - before.height) / step.height,
           samples.width, samples.height}};
}

} // namespace

Steps lower(const op::Overlay& overlay, const Lowering& in) {
  const Settings& settings = in.settings;
  const Size size = overlay.plane ? overlay.plane->frame : in.source.size;
  const Format format = in.source.format;
  Size own = upright_shape(overlay.layer).size;
  if (settings.overlay_width) {
    own = Geometry{.width = rounded_side(settings.overlay_width->of(size.width))}.apply(own);
  }
  const double margin =
      std::clamp<double>(settings.margin.of(size.width), -largest_side, largest_side);
  const Rect place = placed_in(size, own, settings.gravity.value_or(Gravity::centre),
                               static_cast<int>(std::lround(margin)));
  family::Blend blend = placed_layer(overlay.layer, place, format.depth, settings,
                                     overlay.plane ? overlay.plane->step : Size{1, 1});
  const auto opacity = static_cast<float>(settings.opacity);
  if (overlay.plane) { // Blending is linear in the colour, so it can be done to Y, Cb and Cr apart.
    constexpr std::array<std::array<float, 4>, 3> jfif = {{{0.299F, 0.587F, 0.114F, 0},
                                                           {-0.168736F, -0.331264F, 0.5F, 128},
                                                           {0.5F, -0.418688F, -0.081312F, 128}}};
    const auto [red, green, blue, offset] = jfif.at(overlay.plane->index);
    return {in.step(blend, {"plane_overlay", {opacity, red, green, blue, offset}, true})};
  }
  blend.linear = in.curve_to_undo();
  Step step = in.step(blend, {"overlay", {opacity}, true});
  step.result.format.channels += std::max(0, blend.format.colours() - format.colours());
  return {step};
}

Steps lower(const op::Mask& mask, const Lowering& in) {
  const auto [size, format] = in.source;
  Step step = in.step(placed_layer(mask.layer, whole_of(size), format.depth, {in.settings.filter}),
                      {.kernel = "mask", .mixes_channels = true});
  step.result.format.channels = format.colours() + 1;
  return {step};
}

} // namespace texel
