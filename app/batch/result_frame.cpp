#include "batch/result_frame.hpp"

#include "codec/colour.hpp"

namespace texel::batch {
namespace {

/// Few levels and a palette are kept where the result fits them. A file that replaces its source
/// is also rounded back to them, unless the operations were meant to make new colours.
void drop_what_no_longer_fits(Frame& result, const Frame& source, const Effect& effect,
                              const Target& target, const Recipe& recipe) {
  Coding& coding = result.coding;
  const bool rounds_back =
      target.encoding.replaces_source && result.shape.format == source.shape.format;
  const bool fits_levels = effect.keeps_levels && target.pyramid == Pyramid::none &&
                           result.shape.format.channels == source.shape.format.channels;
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

/// Viewers take a file without a profile for sRGB, and the usual profile is as large as a
/// thumbnail. A TIFF is for print or the archive, where no such rule holds.
bool can_leave_profile_out(const ColourSpace& colour, const Target& target) {
  return !target.encoding.replaces_source && target.encoding.metadata != Kept::all &&
         target.format != FileFormat::tiff && is_srgb_profile(colour);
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
  if (can_leave_profile_out(result.colour, target)) {
    result.colour = {.srgb_intent = 0};
  }
  if (!target.holds_extras()) {
    result.extras.clear();
  }
  drop_what_no_longer_fits(result, source, effect, target, recipe);
  return result;
}

} // namespace texel::batch
