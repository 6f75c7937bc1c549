#include "reference/functions.hpp"

#include <algorithm>
#include <cmath>

namespace texel::reference {
namespace {

Picture upright(const Layer& layer) {
  return apply(op::Orient{layer.orientation}, {Picture(layer.pixels->view()), {}});
}

Picture resized_layer(const Picture& layer, const Geometry& geometry, const Settings& settings) {
  const bool stays = geometry.apply(layer.shape.size) == layer.shape.size;
  return clipped(stays ? layer : apply(op::Resize{geometry}, {layer, settings}));
}

} // namespace

Picture apply(const op::Overlay& overlay, Given given) {
  const auto [size, format] = given.source.shape;
  const Settings& settings = given.settings;
  Picture layer = upright(overlay.layer);
  const Length width = settings.overlay_width.value_or(Length{1.0 * layer.width()});
  layer = resized_layer(layer, {.width = rounded_side(width.of(size.width))}, settings);
  const auto [left, top] =
      corner_for(settings.gravity.value_or(Gravity::centre),
                 {size.width - layer.width(), size.height - layer.height()},
                 static_cast<int>(std::lround(settings.margin.of(size.width))));
  Format result = format;
  result.channels = std::max(format.colours(), layer.shape.format.colours()) + format.has_alpha();
  const Mixing mixing({4}, settings);
  return generate({size, result}, [&](int x, int y) {
    const bool is_under =
        x >= left && y >= top && x < left + layer.width() && y < top + layer.height();
    Pixel over = is_under ? layer.at(x - left, y - top) : Pixel{};
    over[3] = std::clamp(over[3], 0.0, 1.0) * settings.opacity;
    Pixel sum = mixing.into(over);
    add_scaled(sum, mixing.into(given.source.at(x, y)), 1 - over[3]);
    return over[3] > 0 ? mixing.out_of(sum) : given.source.at(x, y);
  });
}

Picture apply(const op::Mask& mask, Given given) {
  const auto [size, format] = given.source.shape;
  const Picture stretched = resized_layer(
      upright(mask.layer), Geometry::of(size, Geometry::Fit::stretch), {given.settings.filter});
  const Picture grey = apply(op::Gray{}, {stretched, {}});
  return generate({size, {format.colours() + 1, format.depth, format.bgr}}, [&](int x, int y) {
    Pixel pixel = given.source.at(x, y);
    pixel[3] *= std::clamp(grey.at(x, y)[0], 0.0, 1.0) * std::clamp(grey.at(x, y)[3], 0.0, 1.0);
    return pixel;
  });
}

} // namespace texel::reference
