#pragma once

// `--max-bytes`

#include "batch/recipient.hpp"

namespace texel::batch {

/// The highest quality up to `ceiling` that gives at most `limit` bytes, or 0. Of the qualities
/// that fit, it is the last that `bytes_at` was asked about.
int highest_quality_within(std::uint64_t limit, int ceiling,
                           const std::function<std::uint64_t(int quality)>& bytes_at);

/// Holds the frames, and encodes them until they fit. `coding` is what they would otherwise get.
std::unique_ptr<Recipient> open_capped_file(const Delivery& delivery, const Target& target,
                                            const Coding& coding, Sequence sequence,
                                            std::uint64_t max_bytes);

} // namespace texel::batch
