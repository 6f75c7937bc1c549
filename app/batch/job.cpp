#include "batch/job.hpp"

#include "ops/lowering.hpp"

#include <fmt/core.h>

namespace texel::batch {

Decoder open_decoder(const Job& job, const Recipe& recipe) {
  Decoder decoder(job.pipe ? *job.pipe : Source::open(job.input), job.input);
  decoder.seek(recipe.frame.value_or(0));
  return decoder;
}

void check_pixels(const Decoder& decoder, const Pipeline& pipeline, Shape source,
                  const Recipe& recipe) {
  check_limits(decoder, {.max_pixels = recipe.max_pixels}, 0);
  if (const std::int64_t most = most_pixels(pipeline, source); most > recipe.max_pixels) {
    throw Error(fmt::format(
        "the operations would make {} pixels, and the limit is {}; raise it with --max-pixels",
        most, recipe.max_pixels));
  }
}

Format stored_format(Format result, FileFormat format, const Recipe& recipe) {
  const Format asked = recipe.encoding.colours && takes_colours(format)
                           ? Format{result.has_alpha() ? 4 : 3}
                           : Format{recipe.is_black_and_white ? 1 : result.channels,
                                    recipe.depth.value_or(result.depth)};
  const Format stored = storable_format(format, asked);
  if ((recipe.depth && stored.depth != recipe.depth) ||
      (recipe.is_black_and_white &&
       coding_to_write({.maximum = 1}, format, stored, {}).maximum != 1)) {
    throw Error(fmt::format("{} cannot hold that --depth; choose another --format",
                            traits_of(format).title));
  }
  return stored;
}

Pipeline turning(int orientation) {
  return orientation == 1 ? Pipeline() : Pipeline().orient(orientation);
}

Shape upright_shape(const Frame& frame) {
  return turning(frame.orientation).result_shape(frame.shape);
}

} // namespace texel::batch
