#pragma once

#include "ops/step.hpp"
#include "plan/taps.hpp"

namespace texel {

/// One trip through an image: a step, and the per-pixel steps that ride on its store.
struct Pass {
  Step step; ///< Never a point step: those that come first ride on a plain copy.
  Steps finish;
  Shape source;
  Shape result;
  std::array<Taps, 2> taps; ///< Along the result's x and y; none for window and warp steps.

  Measure measure() const { return finish.empty() ? Measure::nothing : finish.front().measure; }
  bool mixes_channels() const;
  std::string label() const;
};

/// At least one, even for an empty pipeline.
std::vector<Pass> plan_passes(const Pipeline& pipeline, Shape source);

/// A pass that only copies.
Pass copying_pass(Shape shape);

/// A rectangle of a pass's result, and the rectangle of its source that this needs.
///
/// A kernel takes `source` for the whole image and applies the edge mode at its sides, which gives
/// the same pixels. Only with `--edge repeat` can it leave the image; it then wraps round.
struct Part {
  Rect source;
  Rect result;
};

Part part_for(const Pass& pass, Rect result);
Part whole_part(const Pass& pass);

constexpr Rect whole_of(Size size) { return {0, 0, size.width, size.height}; }

} // namespace texel
