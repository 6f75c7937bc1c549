#include "batch/route.hpp"

#include "batch/result_frame.hpp"
#include "codec/colour.hpp"
#include "codec/palette.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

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

bool overlays_stored_values(const Operation& operation) {
  const auto* overlay = operation.get_if<op::Overlay>();
  // A float's values may pass white, which only RGB would clip.
  return overlay != nullptr && !operation.settings.linear &&
         operation.settings.filter != Filter::nearest &&
         overlay->layer.pixels->shape().format.depth != Depth::f32;
}

/// The operations as they apply to the values that the decoder gives.
Pipeline for_frame(const Pipeline& asked, const Frame& frame, const Recipe& recipe,
                   Recoding recoding) {
  const ColourSpace colour = recoding == Recoding::delinearise ? ColourSpace{} : frame.colour;
  Pipeline pipeline = recipe.layers->for_colour_space(asked, colour);
  const auto is_linear = [](const Operation& operation) { return operation.settings.linear; };
  if (recoding != Recoding::delinearise &&
      std::ranges::any_of(Operation::all_of(asked), is_linear)) {
    pipeline.curve(curve_of(colour));
  }
  return pipeline;
}

} // namespace

Route::Route(const Pipeline& asked, const Frame& frame, const Target& target, const Recipe& recipe,
             Recoding recoding)
    : turn_(turning(frame.orientation)) {
  // What the operations make of the picture.
  const Shape stored{frame.shape.size,
                     frame.is_indexed ? format_of(frame.coding.palette) : frame.shape.format};
  const Shape upright = turn_.result_shape(stored);
  const Pipeline own = for_frame(asked, frame, recipe, recoding);
  const Shape made = own.result_shape(upright);
  const auto indexed = frame.is_indexed ? for_indices(own, upright) : std::nullopt;
  const Pipeline& operations = indexed ? indexed->moves : own;
  recolouring_ = indexed ? indexed->recolours : Pipeline();

  // How the file will hold that.
  const Format written =
      indexed ? frame.shape.format : stored_format(made.format, target.format, recipe);
  result_ = result_frame(frame, {made.size, written}, effect_of(Pipeline(turn_).then(own), stored),
                         target, recipe, recoding);
  coding_ = coding_to_write(result_.coding, target.format, written, target.encoding, target.frames);

  // The steps there, in their order.
  Format worked = indexed ? written : made.format;
  if (written.depth > worked.depth) {
    worked.depth = written.depth;
    before_.to_depth(worked.depth);
  }
  std::optional<LeadingScale> scale = leading_shrink(operations, upright.size);
  if (scale) {
    scale->settings.curve =
        recoding == Recoding::delinearise ? TransferCurve::gamma(1) : scale->settings.curve;
    shrink_.emplace(*scale, frame);
    may_approximate_ = !recipe.exact && tolerates_shortcuts(*scale, coding_);
    allowed_reduction_ = may_approximate_ ? largest_reduction(*scale, frame, coding_) : 1;
  }
  if (recoding == Recoding::delinearise) {
    // After any shrinking, where there are fewer pixels, and before the colours that users type.
    Operation::append(after_, op::Delinearise{});
  }
  after_.then(scale ? scale->rest : operations)
      .then(conversion(worked, written, operations.settings()));
  if (recoding == Recoding::linearise) {
    Operation::append(after_, op::Linearise{});
  }
}

Pipeline Route::pipeline(int reduction) const {
  const double scale = 1.0 / reduction;
  return Pipeline(before_)
      .then(shrink_ ? shrink_->pipeline(reduction, scale, scale) : turn_)
      .then(after_);
}

bool Route::suits_planes() const {
  // In less than one block, chroma at half size is mostly border.
  constexpr int jpeg_block_side = 16;
  return may_approximate_ &&
         std::min(result_.shape.size.width, result_.shape.size.height) >= jpeg_block_side &&
         before_.empty() && std::ranges::all_of(Operation::all_of(after_), overlays_stored_values);
}

Pipeline Route::plane_pipeline(int index, int reduction, double scale_x, double scale_y,
                               Size step) const {
  const auto on_plane = [&](Action action) {
    std::get<op::Overlay>(action).plane = {index, result_.shape.size, step};
    return action;
  };
  return shrink_.value()
      .pipeline(reduction, scale_x, scale_y, step)
      .then(Operation::changed(after_, on_plane));
}

} // namespace texel::batch
