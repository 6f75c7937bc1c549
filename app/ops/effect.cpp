#include "ops/effect.hpp"

#include "ops/step.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

constexpr double position_tolerance = 1e-6;

bool has_window(const Step& step) {
  return step.family == Family::remap || step.family == Family::resample;
}

/// From the step's result to its source.
Affine map_of(const Step& step) {
  if (!has_window(step)) {
    return step.family == Family::warp ? step.inverse : Placement{}.to_source;
  }
  const auto [x, y, width, height] = step.window;
  const Size size = step.result.size;
  return step.transposes ? Affine{0, width / size.height, x, height / size.width, 0, y}
                         : Affine{width / size.width, 0, x, 0, height / size.height, y};
}

bool shows_background(const Step& step, Size source) {
  const Window shown = Placement{.to_source = map_of(step)}.window(step.result.size);
  return step.family == Family::warp ||
         (step.family == Family::remap &&
          std::min({shown.x, shown.y, source.width - shown.x - shown.width,
                    source.height - shown.y - shown.height}) < -position_tolerance);
}

bool is_black_or_white(Colour colour) {
  return colour == Colour{0, 0, 0, 1} || colour == Colour{1, 1, 1, 1};
}

Change change_of_frame(const Placement& placement, Size result, bool only_turns) {
  const Size source = placement.source;
  const Window shown = placement.window(result);
  if (std::max(source.width - shown.width, source.height - shown.height) > position_tolerance) {
    return Change::cropped;
  }
  if (placement.orientation() != 1) {
    return Change::turned;
  }
  return only_turns ? Change::none : Change::scaled;
}

} // namespace

Effect effect_of(const Pipeline& pipeline, Shape source) {
  Effect effect{{.source = source.size}};
  Shape shape = source;
  bool alters = false;
  for (const Step& step : lower(pipeline, source)) {
    const Affine map = map_of(step);
    const bool is_point = step.family == Family::point;
    const bool pads = shows_background(step, shape.size);
    const bool copies =
        (has_window(step) || step.family == Family::warp) && step.filter == Filter::nearest;
    effect.placement.to_source = composed(effect.placement.to_source, map);
    effect.only_moves &= copies && !pads;
    const auto is_whole_step = [](double factor) { return factor == 0 || std::abs(factor) == 1; };
    effect.only_turns &=
        effect.only_moves && step.result.size.pixels() == shape.size.pixels() &&
        std::ranges::all_of(std::array{map[0], map[1], map[3], map[4]}, is_whole_step);
    effect.per_pixel &= is_point && step.measure == Measure::nothing;
    effect.keeps_levels &= (copies && (!pads || is_black_or_white(step.background))) ||
                           step.ranks || step.keeps_levels;
    effect.recolours |= is_point || pads || (step.family == Family::window && !step.ranks);
    effect.measures |= step.measure != Measure::nothing;
    alters |= pads || !(has_window(step) || step.only_crispens);
    shape = step.result;
  }
  effect.placement.change =
      alters ? Change::altered : change_of_frame(effect.placement, shape.size, effect.only_turns);
  return effect;
}

} // namespace texel
