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

/// Along the result's x and y.
std::array<Taps, 2> taps_of(const Step& step);

} // namespace texel
