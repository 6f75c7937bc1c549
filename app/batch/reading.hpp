#pragma once

// What a frame's samples are read as, so that they mean the same in the output.

#include "batch/context.hpp"
#include "batch/job.hpp"

namespace texel::batch {

/// A change of transfer curve that is left to the device.
enum class Recoding : std::uint8_t { none, delinearise, linearise };

/// Sets the decoder's colour conversion, and how it reads numbers and palettes. Throws an Error
/// that names `--max-pixels` if the frame or any image on the way is too large.
Recoding prepare_reading(Decoder& decoder, const Target& target, const Recipe& recipe,
                         const Context& context);

/// Throws an Error if the target would lose an extra channel of the decoder's frame that holds
/// anything.
void check_extras_fit(const Job& job, int frame, const Decoder& decoder, const Target& target,
                      const Context& context);

/// A pipeline for an indexed image: what moves the indices, and what recolours the palette.
struct IndexedPipeline {
  Pipeline moves;
  Pipeline recolours;
};
/// Nothing if some operation blends pixels.
std::optional<IndexedPipeline> for_indices(const Pipeline& pipeline, Shape upright);

} // namespace texel::batch
