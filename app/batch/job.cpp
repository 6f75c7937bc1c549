#include "batch/job.hpp"

#include <fmt/core.h>

namespace texel::batch {

Decoder open_decoder(const Job& job, const Recipe& recipe) {
  Decoder decoder(job.pipe ? *job.pipe : Source::open(job.input), format_of_extension(job.input));
  if (recipe.frame) {
    const int frames = decoder.sequence().frames;
    if (*recipe.frame >= frames) {
      throw Error(fmt::format("--frame {} is past the end: the frames are 0 to {}", *recipe.frame,
                              frames - 1));
    }
    decoder.seek(*recipe.frame);
  }
  return decoder;
}

Shape upright_shape(const Frame& frame) {
  return Pipeline().orient(frame.orientation).result_shape(frame.shape);
}

} // namespace texel::batch
