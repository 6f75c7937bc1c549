#include "batch/job.hpp"

#include <fmt/core.h>

namespace texel::batch {

Decoder open_decoder(const Job& job, const Recipe& recipe) {
  Decoder decoder(job.pipe ? *job.pipe : Source::open(job.input), job.input);
  decoder.seek(recipe.frame.value_or(0));
  return decoder;
}

Shape upright_shape(const Frame& frame) {
  return Pipeline().orient(frame.orientation).result_shape(frame.shape);
}

} // namespace texel::batch
