#pragma once

#include "batch/context.hpp"

namespace texel::batch {

/// For a lossy file that does not say its quality: the lowest at which the encoder spends as many
/// bytes on the same pixels. It reads the decoder's frame.
int own_quality(Decoder decoder, const EncodeOptions& encoding, MemoryBudget& memory);

} // namespace texel::batch
