#include "batch/route.hpp"

#include "batch/result_frame.hpp"
#include "codec/colour.hpp"
#include "codec/palette.hpp"
#include "core/orientation.hpp"
#include "ops/lowering.hpp"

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

/// The pipeline's first operation, if it shrinks and may come before the frame is turned.
std::optional<LeadingScale> leading_shrink(const Pipeline& pipeline, Size upright) {
  std::optional<LeadingScale> scale = leading_scale(pipeline, upright);
  // A box breaks ties towards one side, so it does not commute with a flip.
  const bool shrinks = scale && scale->window.width > scale->size.width &&
                       scale->window.height > scale->size.height &&
                       scale->settings.filter != Filter::box;
  return shrinks ? scale : std::nullopt;
}

/// The same shrinking of the frame as it is stored, so that only the small image is turned.
op::Resample before_turning(const LeadingScale& scale, const Frame& frame) {
  const auto [backwards_x, backwards_y, transposes] = orientation_of(frame.orientation);
  Window window = scale.window;
  Size size = scale.size;
  if (transposes) {
    window = {window.y, window.x, window.height, window.width};
    size = {size.height, size.width};
  }
  window.x = backwards_x ? frame.shape.size.width - window.x - window.width : window.x;
  window.y = backwards_y ? frame.shape.size.height - window.y - window.height : window.y;
  return {window, size};
}

/// The operations as they apply to the values that the decoder gives.
Pipeline for_frame(const Pipeline& asked, const Frame& frame, const Recipe& recipe,
                   Recoding recoding) {
  const ColourSpace colour = recoding == Recoding::delinearise ? ColourSpace{} : frame.colour;
  Pipeline pipeline = recipe.layers->for_colour_space(asked, colour);
  // Each frame or channel would choose a part of its own.
  if ((frame.delay_ms != 0 && !recipe.frame) || !frame.extras.empty()) {
    pipeline = with_fixed_gravity(pipeline);
  }
  const auto is_linear = [](const Operation& operation) { return operation.settings.linear; };
  if (recoding != Recoding::delinearise &&
      std::ranges::any_of(Operation::all_of(asked), is_linear)) {
    pipeline.curve(curve_of(colour));
  }
  return pipeline;
}

} // namespace

Route::Route(const Pipeline& asked, const Frame& frame, const Target& target, const Recipe& recipe,
             Recoding recoding) {
  const Pipeline turn = turning(frame.orientation);
  // What the operations make of the picture.
  const Shape stored{frame.shape.size,
                     frame.is_indexed ? format_of(frame.coding.palette) : frame.shape.format};
  const Shape upright = turn.result_shape(stored);
  const Pipeline own = for_frame(asked, frame, recipe, recoding);
  const Shape made = own.result_shape(upright);
  const auto indexed = frame.is_indexed ? for_indices(own, upright) : std::nullopt;
  const Pipeline& operations = indexed ? indexed->moves : own;
  recolouring_ = indexed ? indexed->recolours : Pipeline();

  // How the file will hold that.
  const Format written =
      indexed ? frame.shape.format : stored_format(made.format, target.format, recipe);
  result_ = result_frame(frame, {made.size, written}, effect_of(Pipeline(turn).then(own), stored),
                         target, recipe, recoding);
  coding_ = coding_to_write(result_.coding, target.format, written, target.encoding, target.frames);

  // The steps there, in their order.
  Format worked = indexed ? written : made.format;
  if (written.depth > worked.depth) {
    worked.depth = written.depth;
    pipeline_.to_depth(worked.depth);
  }
  std::optional<LeadingScale> scale = leading_shrink(operations, upright.size);
  if (scale) {
    scale->settings.curve =
        recoding == Recoding::delinearise ? TransferCurve::gamma(1) : scale->settings.curve;
    pipeline_.then(pipeline_of(before_turning(*scale, frame), scale->settings));
  }
  pipeline_.then(turn);
  if (recoding == Recoding::delinearise) {
    // After any shrinking, where there are fewer pixels, and before the colours that users type.
    Operation::append(pipeline_, op::Delinearise{});
  }
  pipeline_.then(scale ? scale->rest : operations)
      .then(conversion(worked, written, operations.settings()));
  if (recoding == Recoding::linearise) {
    Operation::append(pipeline_, op::Linearise{});
  }
}

} // namespace texel::batch
