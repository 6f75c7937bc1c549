#pragma once

#include "compute/tiler.hpp"

namespace texel {

/// Pulls rows from `read` through the passes to `write`.
void stream_passes(Runner& runner, std::span<const Pass> passes, const RowReader& read,
                   const RowWriter& write, const RunOptions& options);

/// The host memory that `stream_passes` holds.
std::size_t streaming_bytes(std::span<const Pass> passes);

} // namespace texel
