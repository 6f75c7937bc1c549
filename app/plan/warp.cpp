// The pieces of a warp's launch that every schedule shares.

#include "plan/launches.hpp"

#include <cmath>

namespace texel {
namespace {

using argument::value;
using family::Warp;

void append_map(Launch& launch, const Warp& warp, const Section& section, const Affine& /*map*/) {
  const auto map = [&section](const Warp::Axis& axis, std::int64_t source_start) {
    return value(axis.per_column, axis.per_row,
                 axis.origin + axis.per_column * section.result.x +
                     axis.per_row * section.result.y - (source_start << 32),
                 std::int64_t{0});
  };
  const auto [x, y] = warp.axes();
  append(launch, {{"across", map(x, section.source.x)},
                  {"down", map(y, section.source.y)},
                  {"inverse_width",
                   value(static_cast<float>(1 / x.widening), static_cast<float>(1 / y.widening))}});
}

/// As sampling/projection.cl describes.
void append_map(Launch& launch, const Warp& warp, const Section& section, const Projection& map) {
  using Factors = Projection::Factors;
  const auto at_centres = [&map](Factors factors, double offset) {
    for (const auto [factor, of_divisor] : std::views::zip(factors, map.divisor)) {
      factor = std::ldexp(factor + offset * of_divisor, 54);
    }
    return Factors{factors[0], factors[1], factors[2] + (factors[0] + factors[1]) / 2};
  };
  const auto exact = [](const Factors& factors) {
    const auto wrapped = [](double factor) {
      return static_cast<std::uint64_t>(std::llround(std::remainder(factor, 0x1p64) / 2)) * 2;
    };
    return value(wrapped(factors[0]), wrapped(factors[1]), wrapped(factors[2]), std::uint64_t{0});
  };
  const auto rough = [](const Factors& factors) {
    return value(static_cast<float>(factors[0]), static_cast<float>(factors[1]),
                 static_cast<float>(factors[2]), 0.0F);
  };
  const auto [x, y] = warp.axes();
  const Factors across = at_centres(map.numerators[0], std::ldexp(x.origin, -32));
  const Factors down = at_centres(map.numerators[1], std::ldexp(y.origin, -32));
  append(launch, {{"across", exact(across)},
                  {"down", exact(down)},
                  {"divisor", exact(at_centres(map.divisor, 0))},
                  {"rough_across", rough(across)},
                  {"rough_down", rough(down)},
                  {"corners",
                   value(section.result.x, section.result.y, section.source.x, section.source.y)},
                  {"last_pixel", value(map.canvas.width - 1, map.canvas.height - 1)}});
}

} // namespace

ProgramText& add_positions(ProgramText& program, const Warp& warp) {
  const auto [x, y] = warp.axes();
  program.flag("WIDENS_X", x.widening > 1)
      .flag("WIDENS_Y", y.widening > 1)
      .add("sampling/positions.cl");
  return program.add(std::holds_alternative<Affine>(warp.inverse) ? "sampling/affine.cl"
                                                                  : "sampling/projection.cl");
}

void add_warp_maths(ProgramText& program, const Warp& warp, std::string_view access) {
  const auto [x, y] = warp.axes();
  program.define("TAPS_X", x.taps).define("TAPS_Y", y.taps).choose("FILTER", warp.filter);
  add_positions(program, warp).add(access).add("sampling/interpolate.cl");
}

void append_warp(Launch& launch, const Dispatch& dispatch) {
  const auto& warp = dispatch.step().as<Warp>();
  std::visit([&](const auto& map) { append_map(launch, warp, dispatch.section, map); },
             warp.inverse);
  append(launch,
         {{"stored_background", levels_of(warp.background, dispatch.pass.source().format)}});
}

double taps_per_pixel(const Warp& warp) { return 1.0 * warp.axes()[0].taps * warp.axes()[1].taps; }

} // namespace texel
