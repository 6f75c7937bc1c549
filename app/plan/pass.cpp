#include "plan/pass.hpp"

#include <algorithm>
#include <utility>

namespace texel {
namespace {

Pass pass_of(Step step, Shape source) {
  Pass pass{.step = std::move(step), .source = source};
  pass.result = pass.step.result;
  if (pass.step.family != Family::window && pass.step.family != Family::warp) {
    pass.taps = taps_of(pass.step, source.size);
  }
  return pass;
}

/// The first source pixel along an axis, and the last.
struct Stretch {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

Stretch read_by(const Taps& taps, int start, int length) {
  const int end = start + length - 1;
  return {std::min(taps.first[start], taps.first[end]),
          std::max(taps.first[start] + taps.count[start], taps.first[end] + taps.count[end]) - 1};
}

Stretch read_by(const WarpAxis& axis, Rect area) {
  const auto [least, most] =
      std::minmax({axis.first_tap(area.x, area.y), axis.first_tap(area.right() - 1, area.y),
                   axis.first_tap(area.x, area.bottom() - 1),
                   axis.first_tap(area.right() - 1, area.bottom() - 1)});
  return {least, most + axis.taps - 1};
}

Stretch around(int start, int length, int radius) {
  const int reach = radius == unbounded ? largest_side : radius;
  return {start - reach, start + length - 1 + reach};
}

Stretch kept_inside(Stretch stretch, int size, bool wraps) {
  if (wraps) {
    return stretch.last - stretch.first + 1 < size ? stretch : Stretch{0, size - 1};
  }
  return {std::clamp<std::int64_t>(stretch.first, 0, size - 1),
          std::clamp<std::int64_t>(stretch.last, 0, size - 1)};
}

} // namespace

bool Pass::mixes_channels() const {
  return step.mixes_channels || std::ranges::any_of(finish, &Step::mixes_channels);
}

std::string Pass::label() const {
  std::string text = step.label;
  for (const Step& point : finish) {
    text += (text.empty() ? "" : "+") + point.label;
  }
  return text.empty() ? "copy" : text;
}

Pass copying_pass(Shape shape) {
  return pass_of({.family = Family::remap,
                  .result = shape,
                  .window = {0, 0, 1.0 * shape.size.width, 1.0 * shape.size.height}},
                 shape);
}

std::vector<Pass> plan_passes(const Pipeline& pipeline, Shape source) {
  std::vector<Pass> passes;
  for (Step& step : lower(pipeline, source)) {
    const Shape shape = std::exchange(source, step.result);
    if (step.family != Family::point) {
      passes.push_back(pass_of(std::move(step), shape));
      continue;
    }
    if (passes.empty() || step.measure != Measure::nothing) {
      passes.push_back(copying_pass(shape));
    }
    passes.back().result = step.result;
    passes.back().finish.push_back(std::move(step));
  }
  if (passes.empty()) {
    passes.push_back(copying_pass(source));
  }
  return passes;
}

Part part_for(const Pass& pass, Rect result) {
  const Step& step = pass.step;
  Stretch x;
  Stretch y;
  if (step.family == Family::warp) {
    const auto axes = warp_axes(step);
    x = read_by(axes[0], result);
    y = read_by(axes[1], result);
  } else if (step.family == Family::window) {
    x = around(result.x, result.width, step.radius.width);
    y = around(result.y, result.height, step.radius.height);
  } else {
    x = read_by(pass.taps[0], result.x, result.width);
    y = read_by(pass.taps[1], result.y, result.height);
  }
  if (step.transposes) {
    std::swap(x, y);
  }
  x = kept_inside(x, pass.source.size.width, step.edge == Edge::repeat);
  y = kept_inside(y, pass.source.size.height, step.edge == Edge::repeat);
  return {{static_cast<int>(x.first), static_cast<int>(y.first),
           static_cast<int>(x.last - x.first + 1), static_cast<int>(y.last - y.first + 1)},
          result};
}

Part whole_part(const Pass& pass) {
  return {whole_of(pass.source.size), whole_of(pass.result.size)};
}

} // namespace texel
