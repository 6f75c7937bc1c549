#include "plan/pass.hpp"

#include <algorithm>

namespace texel {

Pass::Pass(Step first)
    : step(std::move(first)), result(step.result),
      taps_(std::async(std::launch::deferred, taps_of, step)) {
  if (step.layer && !step.layer->preparation.empty()) {
    layer_passes = plan_passes(step.layer->preparation, step.layer->image->shape());
  }
}

bool Pass::mixes_channels() const {
  const auto mixes = [](const Step& any) { return any.maths.mixes_channels; };
  return mixes(step) || std::ranges::any_of(finish, mixes);
}

std::string Pass::label() const {
  std::string text = step.label;
  for (const Step& point : finish) {
    text += (text.empty() ? "" : "+") + point.label;
  }
  return text.empty() ? "copy" : text;
}

Pass copying_pass(Shape shape) {
  return Pass(
      {family::Remap{{0, 0, 1.0 * shape.size.width, 1.0 * shape.size.height}}, "", shape, shape});
}

std::vector<Pass> plan_passes(const Pipeline& pipeline, Shape source) {
  std::vector<Pass> passes;
  for (Step& step : lower(pipeline, source)) {
    if (!step.is<family::Point>()) {
      passes.emplace_back(std::move(step));
      continue;
    }
    if (passes.empty() || step.measure() != Measure::nothing) {
      passes.push_back(copying_pass(step.source));
    }
    passes.back().result = step.result;
    passes.back().finish.push_back(std::move(step));
  }
  if (passes.empty()) {
    passes.push_back(copying_pass(source));
  }
  return passes;
}

Section section_for(const Pass& pass, Rect result) {
  return {pass.step.source_area(result), result};
}

Rect measured_area(const Pass& pass, Rect area) {
  // Detail is the difference from the pixels above and to the left.
  const Rect before{std::max(area.x - 1, 0), std::max(area.y - 1, 0), 1, 1};
  return pass.measure() == Measure::detail ? united(before, area) : area;
}

Section whole_section(const Pass& pass) {
  return {whole_of(pass.source().size), whole_of(pass.result.size)};
}

} // namespace texel
