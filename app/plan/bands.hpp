#pragma once

#include "plan/pass.hpp"

namespace texel {

/// How a pass streams: it makes its result in bands, from a sliding stretch of its source.
struct Banding {
  int result_rows = 1; ///< In each band but the last.
  int source_rows = 1; ///< The most that it holds at once.
  bool holds_all = false;
};

Banding banding_of(const Pass& pass);

} // namespace texel
