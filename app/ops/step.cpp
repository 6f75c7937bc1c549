// What each family reads of its source.

#include "ops/step.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace texel {
namespace {

// A position that is exactly between two pixels belongs to the later one, in spite of rounding.
constexpr double table_tie_break = 1e-8;
constexpr double warp_tie_break = 1e-5;

// A rotation typed with a few digits shrinks very slightly, and must not pay for twice the taps.
constexpr double least_widening = 1.001;
constexpr double least_projected_widening = 1 + 1e-7;

Footprint around(Rect area, int across, int down) {
  return {
      {{area.x - across, area.right() - 1 + across}, {area.y - down, area.bottom() - 1 + down}}};
}

Interval kept_inside(Interval interval, int size, bool wraps) {
  if (wraps) {
    return interval.last - interval.first + 1 < size ? interval : Interval{0, size - 1};
  }
  return {std::clamp<std::int64_t>(interval.first, 0, size - 1),
          std::clamp<std::int64_t>(interval.last, 0, size - 1)};
}

Rect kept_inside(const Footprint& footprint, Size size, bool wraps) {
  const Interval x = kept_inside(footprint[0], size.width, wraps);
  const Interval y = kept_inside(footprint[1], size.height, wraps);
  return {static_cast<int>(x.first), static_cast<int>(y.first),
          static_cast<int>(x.last - x.first + 1), static_cast<int>(y.last - y.first + 1)};
}

} // namespace

double support_of(Filter filter) {
  constexpr std::array supports = {3.0, 2.0, 2.0, 1.0, 0.5, 0.5};
  return supports.at(std::to_underlying(filter));
}

namespace family {

Footprint Point::footprint(const Step& /*step*/, Rect area) { return around(area, 0, 0); }

int Remap::pick(const Step& step, int axis, int pixel) const {
  const bool is_across = (axis == 0) != transposes;
  const int pixels = axis == 0 ? step.result.size.width : step.result.size.height;
  return static_cast<int>(std::floor(
      (is_across ? window.x : window.y) +
      (pixel + 0.5) * (is_across ? window.width : window.height) / pixels + table_tie_break));
}

Footprint Remap::footprint(const Step& step, Rect area) const {
  const auto picked = [&](int axis, int first, int end) {
    const auto [least, most] = std::minmax({pick(step, axis, first), pick(step, axis, end - 1)});
    return Interval{least, most};
  };
  const Interval x = picked(0, area.x, area.right() + slack.width);
  const Interval y = picked(1, area.y, area.bottom() + slack.height);
  return transposes ? Footprint{y, x} : Footprint{x, y};
}

Interval Resample::Axis::taps(int pixel) const {
  const double reach = support_of(filter) * widening();
  const auto bound = [&](double offset) {
    return static_cast<int>(
        std::clamp(std::floor(centre(pixel) + offset), 0.0, source_pixels - 1.0));
  };
  const int first = bound(1 - reach + table_tie_break);
  // Only a box has weight at the very end of its support.
  return {first,
          std::max(first, bound(reach + (support_of(filter) < 1 ? 1 : -1) * table_tie_break))};
}

Resample::Axis Resample::axis(const Step& step, int index) const {
  Axis made = index == 0
                  ? Axis{window.x, window.width, step.result.size.width, step.source.size.width}
                  : Axis{window.y, window.height, step.result.size.height, step.source.size.height};
  // Mitchell would blur an axis that is not scaled.
  const bool only_moves = made.length == made.pixels && made.start == std::floor(made.start);
  made.filter = only_moves ? Filter::nearest : filter;
  return made;
}

Footprint Resample::footprint(const Step& step, Rect area) const {
  const auto read = [](const Axis& along, int first, int end) {
    return Interval{along.taps(first).first, along.taps(end - 1).last};
  };
  return {read(axis(step, 0), area.x, area.right()), read(axis(step, 1), area.y, area.bottom())};
}

Footprint Symmetric::footprint(const Step& /*step*/, Rect area) const {
  return around(area, radius, radius);
}

Footprint Slide::footprint(const Step& /*step*/, Rect area) const {
  return around(area, radius, radius);
}

Footprint Stencil::footprint(const Step& /*step*/, Rect area) const {
  return radius.width == unbounded ? around(area, largest_side, largest_side)
                                   : around(area, radius.width, radius.height);
}

std::array<Warp::Axis, 2> Warp::axes() const {
  const auto axis = [this](double per_column, double per_row, double origin, double widening) {
    Axis made;
    made.widening = filter != Filter::nearest ? widening : 1;
    const double reach = support_of(filter) * made.widening;
    made.taps = reach == 0.5 ? 1 : 2 * static_cast<int>(std::ceil(reach));
    origin -= made.taps > 1 ? 0.5 : 0;
    origin += support_of(filter) < 1 ? warp_tie_break : 0;
    made.per_column = std::llround(std::ldexp(per_column, 32));
    made.per_row = std::llround(std::ldexp(per_row, 32));
    made.origin = std::llround(std::ldexp(origin, 32));
    return made;
  };
  if (const auto* projection = std::get_if<Projection>(&inverse)) {
    const auto of_steepest = [&axis](Projection::Steepness most) {
      return axis(most.per_column, most.per_row, 0,
                  most.any_way > least_projected_widening ? most.any_way : 1);
    };
    return {of_steepest(projection->steepness[0]), of_steepest(projection->steepness[1])};
  }
  const auto of_row = [&axis](double per_column, double per_row, double origin) {
    const double scale = std::hypot(per_column, per_row);
    return axis(per_column, per_row, origin + (per_column + per_row) / 2,
                scale > least_widening ? scale : 1);
  };
  const auto [a, b, c, d, e, f] = std::get<Affine>(inverse);
  return {of_row(a, b, c), of_row(d, e, f)};
}

Footprint Warp::footprint(const Step& /*step*/, Rect area) const {
  const auto* projection = std::get_if<Projection>(&inverse);
  // A kernel finds a projected position in floats, so it may be on the other side of a whole
  // number.
  const int doubt = projection != nullptr ? 1 : 0;
  const auto read = [&, both = axes()](int index) {
    const Axis& axis = both.at(index);
    const auto whole = [&](int x, int y) {
      return projection != nullptr
                 ? std::llround(std::floor(projection->coordinate_at(index, x + 0.5, y + 0.5) +
                                           std::ldexp(axis.origin, -32)))
                 : (axis.per_column * x + axis.per_row * y + axis.origin) >> 32;
    };
    const auto [least, most] =
        std::minmax({whole(area.x, area.y), whole(area.right() - 1, area.y),
                     whole(area.x, area.bottom() - 1), whole(area.right() - 1, area.bottom() - 1)});
    return Interval{least - (axis.taps - 1) / 2 - doubt, most + axis.taps / 2 + doubt};
  };
  return {read(0), read(1)};
}

const ColourTable* Lookup::colour_table() const {
  const auto* table = std::get_if<std::shared_ptr<const ColourTable>>(&tables);
  return table != nullptr ? table->get() : nullptr;
}

Footprint Lookup::footprint(const Step& /*step*/, Rect area) { return around(area, 0, 0); }

Footprint Blend::footprint(const Step& /*step*/, Rect area) { return around(area, 0, 0); }

} // namespace family

const op::Kernel* Step::users_kernel() const {
  const auto* stencil = get_if<family::Stencil>();
  return stencil != nullptr && stencil->users ? &*stencil->users : nullptr;
}

Rect Step::source_area(Rect area) const {
  const auto footprint = [&](const auto& kind) { return kind.footprint(*this, area); };
  return kept_inside(std::visit(footprint, family), source.size, edge == Edge::repeat);
}

Rect Step::layer_area(Rect area) const {
  const Rect place = layer->place;
  if (edge == Edge::repeat) {
    return whole_of(place.size());
  }
  const Rect read = source_area(area);
  return kept_inside(around({read.x - place.x, read.y - place.y, read.width, read.height}, 0, 0),
                     place.size(), false);
}

} // namespace texel
