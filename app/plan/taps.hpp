#pragma once

#include "ops/step.hpp"

#include <vector>

namespace texel {

/// Which source pixels each result pixel along one axis reads, and with what weights.
struct Taps {
  std::vector<int> first; ///< May lie outside the image, except in a resample.
  std::vector<int> count;
  std::vector<float> weights; ///< Those of pixel i start at i * stride.
  std::size_t stride = 0;     ///< 0 if every pixel has the same weights.
};

/// How far a filter reaches to either side before it is widened, in pixels.
double support_of(Filter filter);

/// The taps along the result's x and y. For remap, resample, symmetric and slide steps.
std::array<Taps, 2> taps_of(const Step& step, Size source);

/// One source coordinate of a warp, with 32 fractional bits so that every tile finds the same.
struct WarpAxis {
  std::int64_t per_column = 0;
  std::int64_t per_row = 0;
  std::int64_t origin = 0;
  int taps = 1;
  double widening = 1;

  /// The first source pixel that a result pixel reads.
  std::int64_t first_tap(int x, int y) const {
    return ((per_column * x + per_row * y + origin) >> 32) - (taps - 1) / 2;
  }
};

/// The source's x and y.
std::array<WarpAxis, 2> warp_axes(const Step& step);

} // namespace texel
