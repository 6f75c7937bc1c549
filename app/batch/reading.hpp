#pragma once

// What a frame's samples are read as, so that they mean the same in the output.

#include "batch/context.hpp"
#include "batch/job.hpp"

namespace texel::batch {

/// A change of transfer curve that is left to the device.
enum class Recoding : std::uint8_t { none, delinearise, linearise };

/// How a decoder is set up for a frame. Outputs that need the same share one decode.
struct Reading {
  bool keeps_values = false;
  std::optional<Depth> value_depth;
  bool converts_to_srgb = false;
  Recoding recoding = Recoding::none;
  bool keeps_indices = false;

  bool operator==(const Reading&) const = default;
};

/// Throws an Error that names `--max-pixels` if the frame or any image on the way is too large.
/// Then completes the frame's colour space.
void check_frame(Decoder& decoder, const Recipe& recipe, const Context& context);

/// For a frame that is checked, and not yet set up.
Reading reading_for(const Frame& frame, const Target& target, const Recipe& recipe);
void set_up_reading(Decoder& decoder, const Reading& reading);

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
