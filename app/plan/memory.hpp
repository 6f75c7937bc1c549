#pragma once

// How much memory a plan takes, which needs no device.

#include "plan/pass.hpp"

namespace texel {

/// How a pass streams: it makes its result in bands, from a sliding stretch of its source.
struct Banding {
  int result_rows = 1; ///< In each band but the last.
  int source_rows = 1; ///< The most that it holds at once.
  bool holds_all = false;
};

Banding banding_of(const Pass& pass);

/// What a run of whole images holds, besides its source and result.
std::size_t whole_bytes(std::span<const Pass> passes);
/// What a stream holds, if one source feeds all these plans.
std::size_t streaming_bytes(std::span<const std::span<const Pass>> plans);

} // namespace texel
