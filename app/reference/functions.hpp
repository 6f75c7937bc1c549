#pragma once

#include "reference/reference.hpp"

#include <map>
#include <string_view>

namespace texel::reference {

using Function = Picture (*)(const Picture& source, const Operation& operation);
using Functions = std::map<std::string_view, Function>;

// By the operation's name in the catalogue.
Functions framing_functions();
Functions filtering_functions();
Functions pointwise_functions();

/// A picture whose pixels are `pixel_at(x, y)`.
template <typename PixelAt> Picture generate(Shape shape, const PixelAt& pixel_at) {
  Picture picture(shape);
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      picture.at(x, y) = pixel_at(x, y);
    }
  }
  return picture;
}

/// A picture whose pixels are `change(pixel)`.
template <typename Change> Picture transform(Picture picture, const Change& change) {
  for (Pixel& pixel : picture.pixels) {
    pixel = change(pixel);
  }
  return picture;
}

inline void add_scaled(Pixel& sum, const Pixel& pixel, double weight) {
  for (std::size_t lane = 0; lane < 4; ++lane) {
    sum[lane] += weight * pixel[lane];
  }
}

/// The space in which a filter mixes pixels.
struct Mixing {
  bool weighted = false;
  bool linear = false;
  TransferCurve curve;

  Mixing(Format format, const Operation& operation, bool averages = true)
      : weighted(averages && format.has_alpha()), linear(operation.settings.linear),
        curve(operation.settings.curve) {}

  Pixel into(Pixel pixel) const;
  Pixel out_of(Pixel pixel) const;

  template <typename Filter> Picture around(const Picture& source, const Filter& filter) const {
    return transform(filter(transform(source, [this](Pixel pixel) { return into(pixel); })),
                     [this](Pixel pixel) { return out_of(pixel); });
  }
};

/// The format once it has had to hold the colour.
Format widened(Format format, const Pixel& colour);

} // namespace texel::reference
