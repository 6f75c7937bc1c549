// 8-bit grey and RGB, blurred or sharpened in whole numbers and without turning blocks.

#include "plan/strips.hpp"

#include <algorithm>

namespace texel::strips {
namespace {

/// The samples that the kernel filters at a time.
constexpr int chunk = 96;
/// Past this, turning blocks costs less than loads that straddle cache lines.
constexpr int largest_whole_radius = 16;
/// So that the ring stays in the first-level cache.
constexpr int ring_samples = 12 << 10;

} // namespace

bool blurs_whole(const Dispatch& dispatch, const family::Symmetric& filter) {
  // Rounding a weight and its products moves a result by 1/64 of a level at most, over both axes.
  // Sharpening multiplies that by its amount, and the total must stay under half a level.
  const std::vector<float>& amount = dispatch.step().maths.parameters;
  const double gain = amount.empty() ? 1 : std::max(amount.front(), 1.0F);
  return dispatch.device.has_avx2 && keeps_plain_bytes(dispatch) &&
         gain * (filter.radius + 1) < 32 && filter.radius <= largest_whole_radius;
}

void add_whole_symmetric(const Dispatch& dispatch, const family::Symmetric& filter) {
  const int radius = filter.radius;
  const int step = dispatch.source_storage().step();
  std::vector<std::uint32_t> weights;
  WholeWeigher weigh{1 << 16};
  for (int k = 0; k <= radius; ++k) {
    weights.push_back(0x10001U * weigh(filter.weights[radius + k] / (k == 0 ? 2 : 1)));
  }

  const int ring_rows = 2 * radius + 1;
  Size tile =
      even_tiles(dispatch, std::max(ring_samples / ring_rows / step, 8 * radius), 16 * radius);
  tile.width = round_up(tile.width, step == 1 ? chunk : chunk / step);
  const int samples = round_up((tile.width + 2 * radius) * step, chunk);
  // An odd number of cache lines, so that the ring's rows use all of the cache.
  const std::int64_t ring_pitch = (samples / 32 | 1) * 32;

  ProgramText program = begin_program(dispatch);
  add_line_maths(program.define("CHUNK", chunk), dispatch.step(), true);
  Launch& launch = begin_launch(dispatch, program.add("schedules/strip/whole_symmetric.cl"));
  add_workers(launch, dispatch.device, tile, samples + chunk,
              {{"ring", sizeof(std::uint16_t) * ring_pitch * ring_rows},
               {"line", sizeof(std::uint16_t) * samples}});
  append(launch, {{"weights", argument::constants(weights)},
                  {"radius", argument::value(radius)},
                  shift_of(dispatch.section),
                  {"ring_pitch", argument::value(ring_pitch)}});
}

} // namespace texel::strips
