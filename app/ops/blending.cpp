#include "ops/lowering.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

Shape upright_shape(const Layer& layer) {
  return Pipeline().orient(layer.orientation).result_shape(layer.pixels->shape());
}

} // namespace

PlacedLayer placed_layer(const Layer& layer, Rect place, Depth image_depth,
                         const Settings& scaling) {
  const Shape own = upright_shape(layer);
  Pipeline steps(scaling);
  steps.no_enlarge(false);
  if (layer.orientation != 1) {
    steps.orient(layer.orientation);
  }
  if (place.size() != own.size) {
    steps.resize(place.size());
    // Deeper than either image, so that the result is rounded only once.
    steps.to_depth(std::max(own.format.depth, image_depth) == Depth::u8 ? Depth::u16 : Depth::f32);
  }
  return {layer.pixels, steps, steps.result_shape(layer.pixels->shape()).format, place};
}

Steps lower(const op::Overlay& overlay, const Lowering& in) {
  const Settings& settings = in.settings;
  const auto [size, format] = in.source;
  Size own = upright_shape(overlay.layer).size;
  if (settings.overlay_width) {
    own = Geometry{.width = rounded_side(settings.overlay_width->of(size.width))}.apply(own);
  }
  const double margin =
      std::clamp<double>(settings.margin.of(size.width), -largest_side, largest_side);
  const Rect place = placed_in(size, own, settings.gravity.value_or(Gravity::centre),
                               static_cast<int>(std::lround(margin)));
  Step step = in.step(family::Blend{in.curve_to_undo()},
                      {"overlay", {static_cast<float>(settings.opacity)}, true});
  step.layer = placed_layer(overlay.layer, place, format.depth, settings);
  step.result.format.channels += std::max(0, step.layer->format.colours() - format.colours());
  return {step};
}

Steps lower(const op::Mask& mask, const Lowering& in) {
  const auto [size, format] = in.source;
  Step step = in.step(family::Blend{}, {.kernel = "mask", .mixes_channels = true});
  step.layer = placed_layer(mask.layer, whole_of(size), format.depth, {in.settings.filter});
  step.result.format.channels = format.colours() + 1;
  return {step};
}

} // namespace texel
