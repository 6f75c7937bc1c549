#pragma once

// From operations to steps. Lowering throws an Error if an operation does not suit its image.

#include "ops/step.hpp"

namespace texel {

/// A trim counts as keeping everything here and below, until it is measured and made a crop.
Steps lower(const Pipeline& pipeline, Shape source);
Steps lower(const Operation& operation, Shape source);
Shape largest_result(const Pipeline& pipeline, Shape source);
/// The most pixels in the source, the result or any image between them.
std::int64_t most_pixels(const Pipeline& pipeline, Shape source);

/// An operation that comes down to one step, or to none, as another library would run it.
struct SingleStep {
  Action action;
  Step step;
};
/// Empty if any operation takes more.
std::vector<SingleStep> single_steps(const Pipeline& pipeline, Shape source);

/// Both throw an Error unless it can be an image.
void check_shape(Shape shape);
void check_view(View view, std::string_view role);

/// A pipeline cut at its first trim.
struct Trimming {
  Pipeline before;
  double tolerance = 0;
  Pipeline after;
};
std::optional<Trimming> first_trim(const Pipeline& pipeline);

/// A pipeline is the same as `resample(window, size)` under `settings`, followed by `rest`.
struct LeadingScale {
  Window window;
  Size size;
  Settings settings;
  Pipeline rest;
};
/// Splits off a first operation that scales, so that a caller can give it a smaller source.
std::optional<LeadingScale> leading_scale(const Pipeline& pipeline, Size source);

/// All that an operation is lowered with, besides its arguments.
struct Lowering {
  std::string label;
  const Settings& settings;
  Shape source;

  Step step(const Family& family, Maths maths = {}) const {
    return {family, label, source, source, std::move(maths)};
  }
  /// What a filter must undo first, if anything.
  std::optional<TransferCurve> curve_to_undo() const {
    return settings.linear && !settings.curve.is_linear() ? std::optional(settings.curve)
                                                          : std::nullopt;
  }
};

// In framing.cpp.
Steps lower(const op::Resize&, const Lowering& in);
Steps lower(const op::Cover&, const Lowering& in);
Steps lower(const op::Pad&, const Lowering& in);
Steps lower(const op::Zoom&, const Lowering& in);
Steps lower(const op::Resample&, const Lowering& in);
Steps lower(const op::Crop&, const Lowering& in);
Steps lower(const op::Trim&, const Lowering& in);
Steps lower(const op::Rotate&, const Lowering& in);
Steps lower(const op::Flip&, const Lowering& in);
Steps lower(const op::Orient&, const Lowering& in);
Steps lower(const op::Affine&, const Lowering& in);
Steps lower(const op::Perspective&, const Lowering& in);
// In filtering.cpp.
Steps lower(const op::Blur&, const Lowering& in);
Steps lower(const op::Sharpen&, const Lowering& in);
Steps lower(const op::Box&, const Lowering& in);
Steps lower(const op::Median&, const Lowering& in);
Steps lower(const op::Erode&, const Lowering& in);
Steps lower(const op::Dilate&, const Lowering& in);
Steps lower(const op::Bilateral&, const Lowering& in);
Steps lower(const op::Sobel&, const Lowering& in);
Steps lower(const op::Convolve&, const Lowering& in);
Steps lower(const op::AdaptiveThreshold&, const Lowering& in);
Steps lower(const op::Kernel&, const Lowering& in);
// In pointwise.cpp.
Steps lower(const op::Gray&, const Lowering& in);
Steps lower(const op::Invert&, const Lowering& in);
Steps lower(const op::Gamma&, const Lowering& in);
Steps lower(const op::Brightness&, const Lowering& in);
Steps lower(const op::Contrast&, const Lowering& in);
Steps lower(const op::Saturation&, const Lowering& in);
Steps lower(const op::Threshold&, const Lowering& in);
Steps lower(const op::Equalize&, const Lowering& in);
Steps lower(const op::Normalize&, const Lowering& in);
Steps lower(const op::AutoLevels&, const Lowering& in);
Steps lower(const op::Flatten&, const Lowering& in);
Steps lower(const op::Linearise&, const Lowering& in);
Steps lower(const op::Delinearise&, const Lowering& in);
Steps lower(const op::ToDepth&, const Lowering& in);
Steps lower(const op::ToChannels&, const Lowering& in);
Steps lower(const op::SwapRedBlue&, const Lowering& in);
// In lookup.cpp.
Steps lower(const op::Clahe&, const Lowering& in);
Steps lower(const op::Lut&, const Lowering& in);
// In blending.cpp.
Steps lower(const op::Overlay&, const Lowering& in);
Steps lower(const op::Mask&, const Lowering& in);

/// The layer upright, and scaled to its place.
PlacedLayer placed_layer(const Layer& layer, Rect place, Depth image_depth,
                         const Settings& scaling);
/// A step that only stores the pixels in another format; none if the format is the same.
Steps reformat(Shape source, Format format);
/// The narrowest format that holds both the image and the colour.
Format holding(Format format, Colour colour);

} // namespace texel
