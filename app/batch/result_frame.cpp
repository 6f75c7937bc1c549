#include "batch/result_frame.hpp"

namespace texel::batch {
namespace {

/// Few levels and a palette are kept where the result fits them. A file that replaces its source
/// is also rounded back to them, unless the operations were meant to make new colours.
void drop_what_no_longer_fits(Frame& result, const Frame& source, const Effect& effect,
                              const Target& target, const Recipe& recipe) {
  Coding& coding = result.coding;
  const bool rounds_back =
      target.encoding.replaces_source && result.shape.format == source.shape.format;
  const bool fits_levels =
      effect.keeps_levels && result.shape.format.channels == source.shape.format.channels;
  if (recipe.depth || (coding.maximum < 255 && !fits_levels && !rounds_back)) {
    coding.maximum = recipe.is_black_and_white ? 1 : 0;
  }
  if (recipe.depth) {
    coding.type = SampleType::plain;
  }
  // GIF chooses a new palette, which suits the result better.
  if (!source.is_indexed &&
      (recipe.depth || !rounds_back || effect.recolours || target.format == FileFormat::gif)) {
    coding.palette.clear();
  }
}

} // namespace

Frame result_frame(const Frame& source, Shape shape, const Effect& effect, const Target& target,
                   const Recipe& recipe, Recoding recoding) {
  Frame result = source;
  result.shape = shape;
  result.orientation = 1;
  result.placement = effect.placement;
  if (recoding != Recoding::none) {
    result.colour = recoding == Recoding::linearise ? ColourSpace{.gamma = 1} : ColourSpace{};
  }
  if (!traits_of(target.format).has_extras) {
    result.extras.clear();
  }
  drop_what_no_longer_fits(result, source, effect, target, recipe);
  return result;
}

} // namespace texel::batch
