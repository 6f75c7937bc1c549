// 8-bit grey and RGB, resampled in whole numbers and without turning blocks.

#include "plan/strips.hpp"

#include <algorithm>

namespace texel::strips {
namespace {

/// With more taps, filtering down first is the faster order.
constexpr int most_pairs = 6;
/// The taps of four neighbouring samples must lie within a window.
constexpr double largest_shrink = 2;
constexpr double weight_scale = 1 << 14;
constexpr int rows_across = 4;
constexpr int ring_rows = 16;
/// The kernel stores this many samples at a time, so tiles are a multiple of it in width.
constexpr int samples_at_once = 32;
constexpr int widest_tile_samples = 3072;
constexpr int lowest_tile = 64;
constexpr int window_bytes = 16;

/// The weights of each pixel of a section along an axis, padded with zeros to one count.
struct WholeTaps {
  std::vector<int> first;
  int count = 0;
  std::vector<std::int16_t> weights{};
};

WholeTaps whole_taps(const Dispatch& dispatch, int axis) {
  const Taps& taps = dispatch.pass.taps(axis);
  const int start = axis == 0 ? dispatch.section.result.x : dispatch.section.result.y;
  WholeTaps whole{first_taps(dispatch, axis)};
  const auto counts = std::span(taps.count).subspan(start, whole.first.size());
  whole.count = round_up(std::ranges::max(counts), 2);
  whole.weights.resize(counts.size() * whole.count);
  for (const auto& [i, count] : std::views::enumerate(counts)) {
    WholeWeigher weigh{weight_scale};
    for (int k = 0; k < count; ++k) {
      whole.weights[i * whole.count + k] = weigh(taps.weights[(start + i) * taps.stride + k]);
    }
  }
  return whole;
}

struct AcrossTables {
  std::vector<int> starts;
  std::vector<std::array<std::int16_t, 2>> table;
};

AcrossTables across_tables(const WholeTaps& x, int step) {
  const int samples = static_cast<int>(x.first.size()) * step;
  const int vectors = round_up(samples, samples_at_once) / 16;
  const std::size_t vector_entries = 16 * (1 + x.count / 2);
  AcrossTables made{std::vector<int>(4UZ * vectors), {vectors * vector_entries, {0, 0}}};
  for (int quad = 0; quad < 4 * vectors; ++quad) {
    // Packing twice interleaves the halves of four vectors of ints.
    const int first_sample = quad / 8 * 32 + quad % 2 * 16 + quad % 8 / 2 * 4;
    const int start = made.starts[quad] =
        x.first[std::min(first_sample, samples - 1) / step] * step;
    for (int lane = 0; lane < 4; ++lane) {
      const int sample = std::min(first_sample + lane, samples - 1);
      const int pixel = sample / step;
      auto* entry = &made.table[quad / 4 * vector_entries + quad % 4 * 4 + lane];
      const int pick = INT16_MIN + x.first[pixel] * step + sample % step - start;
      *entry = {static_cast<std::int16_t>(pick), static_cast<std::int16_t>(pick + step)};
      for (int k = 0; k < x.count; ++k) {
        entry[16 * (1 + k / 2)][k % 2] = x.weights[std::size_t{1} * pixel * x.count + k];
      }
    }
  }
  return made;
}

} // namespace

bool resamples_whole(const Dispatch& dispatch, const family::Resample& resample) {
  const auto suits = [&](int index) {
    const family::Resample::Axis axis = resample.axis(dispatch.step(), index);
    return axis.length <= largest_shrink * axis.pixels &&
           support_of(axis.filter) * axis.widening() <= most_pairs;
  };
  return dispatch.device.has_avx2 && keeps_plain_bytes(dispatch) && suits(0) && suits(1);
}

void add_whole_resample(const Dispatch& dispatch) {
  const int step = dispatch.source_storage().step();
  const WholeTaps x = whole_taps(dispatch, 0);
  const WholeTaps y = whole_taps(dispatch, 1);
  Size tile = even_tiles(dispatch, widest_tile_samples / step, lowest_tile);
  tile.width = round_up(tile.width, samples_at_once);

  int reach = 0;
  for (const auto firsts : x.first | std::views::chunk(tile.width)) {
    reach = std::max(reach, firsts.back() - firsts.front() + x.count + window_bytes / step);
  }
  // Odd, so that the ring's rows use all of the cache.
  const std::int64_t ring_pitch = tile.width * step / 16 | 1;

  ProgramText program = begin_program(dispatch);
  program.define("MOST_PAIRS", most_pairs).define("ROWS", rows_across).define("RING", ring_rows);
  Launch& launch = begin_launch(
      dispatch, program.add("storage/pairs.cl").add("schedules/strip/whole_resample.cl"));
  add_workers(launch, dispatch.device, tile, std::size_t{1} * rows_across * reach * step,
              {{"ring", std::size_t{32} * ring_rows * ring_pitch}});
  const AcrossTables across = across_tables(x, step);
  const auto twice = [](std::int16_t weight) { return std::array{weight, weight}; };
  append(launch, {{"first_x", argument::constants(x.first)},
                  {"starts", argument::constants(across.starts)},
                  {"table", argument::constants(across.table)},
                  {"first_y", argument::constants(y.first)},
                  {"weights_y", argument::constants(y.weights | std::views::transform(twice) |
                                                    std::ranges::to<std::vector>())},
                  {"pair_counts", argument::value(x.count / 2, y.count / 2)},
                  {"reach", argument::value(reach)},
                  {"ring_pitch", argument::value(ring_pitch)}});
}

} // namespace texel::strips
