#include "reference/functions.hpp"

#include "core/light.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <cmath>

namespace texel::reference {

Pixel Mixing::into(Pixel pixel) const {
  for (std::size_t lane = 0; lane < 3; ++lane) {
    double& value = pixel[lane];
    if (linear) {
      value = to_light(curve, value);
    }
    value *= weighted ? pixel[3] : 1;
  }
  return pixel;
}

Pixel Mixing::out_of(Pixel pixel) const {
  for (std::size_t lane = 0; lane < 3; ++lane) {
    double& value = pixel[lane];
    if (weighted) {
      value = pixel[3] > 1e-9 ? value / pixel[3] : 0;
    }
    if (linear) {
      value = from_light(curve, value);
    }
  }
  return pixel;
}

Format widened(Format format, const Pixel& colour) {
  const bool coloured = format.colours() == 3 || colour[0] != colour[1] || colour[1] != colour[2];
  format.channels = (coloured ? 3 : 1) + (format.has_alpha() || colour[3] < 1 ? 1 : 0);
  return format;
}

Picture clipped(Picture picture) {
  const Format format = picture.shape.format;
  for (Pixel& pixel : picture.pixels) {
    pixel[3] = format.has_alpha() ? pixel[3] : 1;
    for (double& value : pixel) {
      value = format.depth == Depth::f32 ? value : std::clamp(value, 0.0, 1.0);
    }
  }
  return picture;
}

Picture evaluate(const Pipeline& pipeline, View source) {
  Picture picture(source);
  for (const Operation& operation : Operation::all_of(pipeline)) {
    const auto applied = [&]<typename Op>(const Op& action) -> Picture {
      if constexpr (std::same_as<Op, op::Kernel>) {
        throw UnsupportedError("--kernel has no reference");
      } else {
        return apply(action, {picture, operation.settings});
      }
    };
    picture = clipped(std::visit(applied, operation.action));
  }
  return picture;
}

} // namespace texel::reference
