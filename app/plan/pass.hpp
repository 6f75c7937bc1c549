#pragma once

#include "ops/lowering.hpp"
#include "plan/taps.hpp"

#include <future>

namespace texel {

/// One trip through an image: a step, and the point steps that ride on its store.
struct Pass {
  explicit Pass(Step first);

  Step step; ///< Never a point step: those that come first ride on a plain copy.
  Steps finish;
  Shape result;
  std::vector<Pass> layer_passes; ///< If its layer needs preparing.

  Shape source() const { return step.source; }
  /// Along the result's x or y; none for a stencil, warp, lookup or blend.
  const Taps& taps(int axis) const { return taps_.get().at(axis); }
  /// The one step that may need the source measured.
  const Step& measuring_step() const {
    return finish.empty() || step.measure() != Measure::nothing ? step : finish.front();
  }
  Measure measure() const { return measuring_step().measure(); }
  bool mixes_channels() const;
  std::string label() const;

  /// Calls `action` with the step's family.
  template <typename Action> void visit(const Action& action) const {
    std::visit(
        [&]<typename Kind>(const Kind& kind) {
          if constexpr (!std::same_as<Kind, family::Point>) {
            action(kind);
          }
        },
        step.family);
  }

private:
  /// Worked out when first needed, since they can take longer than the pass does.
  std::shared_future<std::array<Taps, 2>> taps_;
};

/// The plan that whole, sectioned and streamed runs all follow. It has at least one pass.
std::vector<Pass> plan_passes(const Pipeline& pipeline, Shape source);

/// A pass that only copies.
Pass copying_pass(Shape shape);

/// A rectangle of a pass's result, and the rectangle of its source that this needs.
struct Section {
  Rect source;
  Rect result;
};

Section section_for(const Pass& pass, Rect result);
/// What must be read to measure an area of the source.
Rect measured_area(const Pass& pass, Rect area);
Section whole_section(const Pass& pass);

} // namespace texel
