#include "batch/route.hpp"

#include "batch/reduction.hpp"
#include "codec/colour.hpp"
#include "codec/palette.hpp"
#include "core/orientation.hpp"
#include "ops/effect.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

// Below this, the blur of the decoder's averaging is too slight to be worth two more taps.
constexpr int least_drooping_reduction = 4;

Pipeline conversion(Format from, Format to, const Settings& settings) {
  Pipeline pipeline(settings);
  if (from.channels != to.channels) {
    pipeline.to_channels(to.channels);
  }
  if (from.depth != to.depth) {
    pipeline.to_depth(to.depth);
  }
  return pipeline;
}

/// Where a part of the upright image lies in the stored one.
Window stored_window(Window window, Size stored, int orientation) {
  const auto [backwards_x, backwards_y, transposes] = orientation_of(orientation);
  if (transposes) {
    window = {window.y, window.x, window.height, window.width};
  }
  window.x = backwards_x ? stored.width - window.x - window.width : window.x;
  window.y = backwards_y ? stored.height - window.y - window.height : window.y;
  return window;
}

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

Route::Route(Pipeline asked, const Frame& frame, const Target& target, const Recipe& recipe,
             Recoding recoding)
    : orientation_(frame.orientation), reducer_(frame.reducer), stored_size_(frame.shape.size),
      result_(frame) {
  const Shape stored{frame.shape.size,
                     frame.is_indexed ? format_of(frame.coding.palette) : frame.shape.format};
  const Effect effect = effect_of(turning(orientation_).then(asked), stored);
  const Shape upright = turning(orientation_).result_shape(stored);
  result_.shape = asked.result_shape(upright);
  result_.orientation = 1;
  result_.placement = effect.placement;
  Format worked = result_.shape.format;
  result_.shape.format = stored_format(worked, target.format, recipe);
  if (const auto split = frame.is_indexed ? for_indices(asked, upright) : std::nullopt) {
    asked = split->moves;
    recolouring_ = split->recolours;
    worked = result_.shape.format = frame.shape.format;
  }
  if (recoding != Recoding::none) {
    result_.colour = recoding == Recoding::linearise ? ColourSpace{.gamma = 1} : ColourSpace{};
  }
  if (!traits_of(target.format).has_bands) {
    result_.bands.clear();
  }
  drop_what_no_longer_fits(result_, frame, effect, target, recipe);
  coding_ = coding_to_write(result_.coding, target.format, result_.shape.format, target.encoding,
                            target.frames);

  if (result_.shape.format.depth > worked.depth) {
    worked.depth = result_.shape.format.depth;
    before_.to_depth(worked.depth);
  }
  const auto is_linear = [](const Operation& operation) { return operation.settings.linear; };
  if (recoding != Recoding::delinearise && std::ranges::any_of(asked.operations(), is_linear)) {
    asked.curve(curve_of(frame.colour));
  }
  shrink_ = leading_shrink(asked, upright.size);
  if (recoding == Recoding::delinearise) {
    // After any shrinking, where there are fewer pixels, and before the colours that users type.
    after_.add("delinearise");
    if (shrink_) {
      shrink_->settings.curve = TransferCurve::gamma(1);
    }
  }
  after_.then(shrink_ ? shrink_->rest : asked)
      .then(conversion(worked, result_.shape.format, asked.settings()));
  if (recoding == Recoding::linearise) {
    after_.add("linearise");
  }
  may_approximate_ = !recipe.exact && shrink_ && tolerates_shortcuts(*shrink_, coding_);
  allowed_reduction_ = may_approximate_ ? largest_reduction(*shrink_, frame, coding_) : 1;
}

Pipeline Route::pipeline(int reduction) const {
  const double scale = 1.0 / reduction;
  return Pipeline(before_)
      .then(shrink_ ? shrink_and_turn(shrink_->window, shrink_->size, reduction, scale, scale)
                    : turning(orientation_))
      .then(after_);
}

bool Route::suits_planes() const {
  // In less than one block, chroma at half size is mostly border.
  constexpr int jpeg_block_side = 16;
  return may_approximate_ &&
         std::min(result_.shape.size.width, result_.shape.size.height) >= jpeg_block_side &&
         before_.operations().empty() && after_.operations().empty();
}

Pipeline Route::plane_pipeline(int reduction, double scale_x, double scale_y, Size step) const {
  // On an odd side the last chroma sample reaches past the image.
  Window window = shrink_->window;
  const Size size = chroma_size(shrink_->size, step);
  window.width *= 1.0 * step.width * size.width / shrink_->size.width;
  window.height *= 1.0 * step.height * size.height / shrink_->size.height;
  return shrink_and_turn(window, size, reduction, scale_x, scale_y);
}

// Shrinking comes first, so that only the small image is turned.
Pipeline Route::shrink_and_turn(Window window, Size size, int reduction, double scale_x,
                                double scale_y) const {
  const Window stored = stored_window(window, stored_size_, orientation_);
  // The point that the decoder's shrinking leaves in place: the first pixel's centre, or its
  // corner.
  const double pivot = reducer_ == Reducer::wavelet ? 0.5 : 0;
  return Pipeline(shrink_->settings)
      .resample({pivot + (stored.x - pivot) * scale_x, pivot + (stored.y - pivot) * scale_y,
                 stored.width * scale_x, stored.height * scale_y},
                orientation_of(orientation_).transposes ? Size{size.height, size.width} : size,
                reducer_ == Reducer::average && reduction >= least_drooping_reduction ? reduction
                                                                                      : 1)
      .then(turning(orientation_));
}

} // namespace texel::batch
