#include "ops/effect.hpp"

#include "ops/lowering.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

constexpr double position_tolerance = 1e-6;

/// What one step does.
struct Deed {
  Affine map = Placement{}.to_source; ///< From its result to its source.
  bool copies = false;                ///< Each pixel is one of the source, or the background.
  std::optional<Colour> padding{};    ///< The background, if it shows.
  bool recolours = false;
  bool alters = true;
  bool displaces = false; ///< The map does not hold.
};

Affine map_of(Window window, Size size, bool transposes) {
  const auto [x, y, width, height] = window;
  return transposes ? Affine{0, width / size.height, x, height / size.width, 0, y}
                    : Affine{width / size.width, 0, x, 0, height / size.height, y};
}

Deed deed_of(const family::Remap& remap, const Step& step) {
  if (step.measure() == Measure::detail) {
    return {.displaces = true};
  }
  const Affine map = map_of(remap.window, step.result.size, remap.transposes);
  const Window shown = Placement{.to_source = map}.window(step.result.size);
  const Size source = step.source.size;
  const bool pads = std::min({shown.x, shown.y, source.width - shown.x - shown.width,
                              source.height - shown.y - shown.height}) < -position_tolerance;
  return {map, true, pads ? std::optional(remap.background) : std::nullopt, pads, pads};
}
Deed deed_of(const family::Resample& resample, const Step& step) {
  return {.map = map_of(resample.window, step.result.size, false), .alters = false};
}
Deed deed_of(const family::Warp& warp, const Step& /*step*/) {
  const auto* affine = std::get_if<Affine>(&warp.inverse);
  return {affine != nullptr ? *affine : Deed{}.map,
          warp.filter == Filter::nearest,
          warp.background,
          true,
          true,
          affine == nullptr};
}
// Sharpening neither hides nor recolours anything.
Deed deed_of(const family::Symmetric& /*symmetric*/, const Step& step) {
  return {.alters = step.maths.parameters.empty()};
}
Deed deed_of(const family::Slide& /*slide*/, const Step& step) {
  return {.recolours = !step.maths.parameters.empty()};
}
Deed deed_of(const auto& /*other*/, const Step& step) { return {.recolours = !step.maths.ranks}; }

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
  bool displaces = false;
  for (const Step& step : lower(pipeline, source)) {
    const Deed deed =
        std::visit([&](const auto& kind) { return deed_of(kind, step); }, step.family);
    const auto* point = step.get_if<family::Point>();
    const auto [a, b, c, d, e, f] = deed.map;
    effect.placement.to_source = composed(effect.placement.to_source, deed.map);
    effect.only_moves &= deed.copies && !deed.padding;
    const auto is_whole_step = [](double factor) { return factor == 0 || std::abs(factor) == 1; };
    effect.only_turns &= effect.only_moves && step.result.size.pixels() == shape.size.pixels() &&
                         std::ranges::all_of(std::array{a, b, d, e}, is_whole_step);
    effect.per_pixel &=
        (point != nullptr || step.is<family::Lookup>()) && step.measure() == Measure::nothing;
    effect.keeps_levels &= (deed.copies && is_black_or_white(deed.padding.value_or(Colour{}))) ||
                           step.maths.ranks || (point != nullptr && point->keeps_levels);
    effect.recolours |= deed.recolours;
    effect.measures |= step.measure() != Measure::nothing && step.measure() != Measure::detail;
    alters |= deed.alters;
    displaces |= deed.displaces;
    shape = step.result;
  }
  effect.placement.change = displaces ? Change::altered
                            : alters
                                ? Change::filtered
                                : change_of_frame(effect.placement, shape.size, effect.only_turns);
  return effect;
}

} // namespace texel
