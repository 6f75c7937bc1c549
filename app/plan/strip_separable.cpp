// The strip kernels that filter each axis in turn, through blocks of 16 by 16 pixels.

#include "plan/strips.hpp"

#include <algorithm>
#include <cmath>

namespace texel::strips {
namespace {

/// From this much enlargement down the image, filtering across first is the faster order.
constexpr double least_enlargement = 1.25;

/// The taps of an axis for groups of pixels that share one stretch of the source.
struct GroupedTaps {
  std::vector<int> first{};
  std::vector<float> weights{};
  int taps = 0;
  int block_reach = 0; ///< The most source pixels that a span reads.
};

GroupedTaps grouped_taps(const Dispatch& dispatch, int axis, int group, int least_taps = 0,
                         int multiple = 1) {
  const Taps& taps = dispatch.pass.taps(axis);
  const std::vector<int> first = first_taps(dispatch, axis);
  const auto& [source, result] = dispatch.section;
  const int start = axis == 0 ? result.x : result.y;
  const int pixels = static_cast<int>(first.size());
  GroupedTaps grouped{.taps = least_taps};
  for (int i = 0; i < pixels; ++i) {
    grouped.taps = std::max(grouped.taps, first[i] + taps.count[start + i] - first[i - i % group]);
  }
  grouped.taps = round_up(grouped.taps, multiple);
  const int last_first = std::max(0, (axis == 0 ? source.width : source.height) - grouped.taps);
  for (int i = 0; i < round_up(pixels, span); i += group) {
    grouped.first.push_back(std::min(first[std::min(i, pixels - 1)], last_first));
    const int span_first = grouped.first[(i - i % span) / group];
    grouped.block_reach =
        std::max(grouped.block_reach, grouped.first.back() + grouped.taps - span_first);
  }
  grouped.weights.resize(grouped.first.size() * group * grouped.taps);
  for (int i = 0; i < pixels; ++i) {
    const std::size_t tap =
        std::size_t{1} * (i / group) * grouped.taps + first[i] - grouped.first[i / group];
    for (int k = 0; k < taps.count[start + i]; ++k) {
      grouped.weights[(tap + k) * group + i % group] = taps.weights[(start + i) * taps.stride + k];
    }
  }
  return grouped;
}

/// Whether the source's bytes are the values that are summed, and the result hides a tenth of a
/// level.
bool suits_whole_weights(const Dispatch& dispatch) {
  const Pass& pass = dispatch.pass;
  return dispatch.source_storage().sample == Storage::Sample::u8 &&
         pass.result.format.depth == Depth::u8 && pass.finish.empty() && !pass.step.linear &&
         (is_flat(dispatch) || dispatch.source_storage().channels == 1);
}

/// Groups of four as 16-bit numbers, with each two taps side by side.
struct WholeWeights {
  std::vector<std::int16_t> pairs = {0, 0};
  std::vector<std::array<int, 2>> shared = {{}};
  float unit = 0;
};

WholeWeights whole_weights(const Dispatch& dispatch, const GroupedTaps& y) {
  constexpr int group = 4;
  const Taps& all = dispatch.pass.taps(1);
  // With more taps the rounding could show, and with a larger scale the sums could overflow. Every
  // section of an image must decide alike.
  constexpr std::size_t most_taps = 1024;
  constexpr double largest_scale = 0x1p22;
  if (all.stride > most_taps) {
    return {};
  }
  const double largest = std::ranges::max(
      all.weights | std::views::transform([](float weight) { return std::abs(weight); }));
  const double scale =
      std::min(std::exp2(std::floor(std::log2((INT16_MAX - 1) / largest))), largest_scale);
  WholeWeights whole{
      std::vector<std::int16_t>(y.weights.size()), {}, static_cast<float>(1 / scale)};
  for (std::size_t first = 0; first < y.weights.size(); first += std::size_t{group} * y.taps) {
    auto& [shared_first, shared_end] = whole.shared.emplace_back(std::array{y.taps, 0});
    for (int j = 0; j < group; ++j) {
      WholeWeigher weigh{scale};
      for (int k = 0; k < y.taps; ++k) {
        const std::int16_t weight = weigh(y.weights[first + k * group + j]);
        whole.pairs[first + (k / 2 * group + j) * 2 + k % 2] = weight;
        if (weight != 0) {
          shared_first = j < 2 ? shared_first : std::min(shared_first, k / 2 * 2);
          shared_end = j < 2 ? std::max(shared_end, k / 2 * 2 + 2) : shared_end;
        }
      }
    }
    shared_end = std::max(shared_first, shared_end);
  }
  return whole;
}

void append_axes(Launch& launch, const GroupedTaps& x, const GroupedTaps& y,
                 const WholeWeights& whole = {}) {
  append(launch, {{"first_x", argument::constants(x.first)},
                  {"weights_x", argument::constants(x.weights)},
                  {"first_y", argument::constants(y.first)},
                  {"weights_y", argument::constants(y.weights)},
                  {"taps", argument::value(x.taps, y.taps)},
                  {"whole_weights_y", argument::constants(whole.pairs)},
                  {"shared_taps", argument::constants(whole.shared)},
                  {"whole_unit", argument::value(whole.unit)}});
}

/// Its workers have two blocks, room for some columns, and one more partition, each in vectors for
/// a channel. A block reads `rows_read` rows of the source.
Launch& add_blocks(const Dispatch& dispatch, const ProgramText& program, Size tile, int rows_read,
                   int columns, Partition more) {
  const std::size_t each = dispatch.pass.source().format.channels * vector_bytes;
  Launch& launch = begin_launch(dispatch, program);
  add_workers(launch, dispatch.device, tile, std::max(rows_read, span) * span_bytes(dispatch),
              {{"rows", span * each},
               {"across", span * each},
               {"columns", columns * each},
               {more.name, more.bytes * each}});
  return launch;
}

ProgramText block_program(const Dispatch& dispatch) {
  ProgramText program = begin_program(dispatch);
  program.define("AHEAD", pixels_ahead).add("schedules/strip/transpose.cl");
  return program;
}

/// `reach` is the most source that a block reads. This kernel has no use for narrow tiles.
Launch& add_separable(const Dispatch& dispatch, ProgramText program, Size reach,
                      std::size_t work_vectors) {
  const int capacity = reach.width * 3 / 2 + 2 * span;
  Launch& launch =
      add_blocks(dispatch, program.add("schedules/strip/separable.cl"),
                 even_tiles(dispatch, 8192, span), reach.height, capacity, {"work", work_vectors});
  append(launch, {{"capacity", argument::value(capacity)}});
  return launch;
}

void add_enlarge(const Dispatch& dispatch, const family::Resample& resample, const GroupedTaps& x) {
  const Size size = dispatch.step().result.size;
  const GroupedTaps y =
      grouped_taps(dispatch, 1, 2, static_cast<int>(2 * support_of(resample.filter)) + 1);
  ProgramText program = block_program(dispatch).add("schedules/strip/resample_axis.cl");
  program.define("ROW_TAPS", y.taps).add("schedules/strip/enlarge.cl");
  const double scale = resample.window.width / size.width;
  const double rows_of_four_blocks = 4 * span * size.height / resample.window.height;
  const Size tile = even_tiles(dispatch, static_cast<int>(512 / std::max(scale, 1.0)) + 1,
                               static_cast<int>(std::min(rows_of_four_blocks, 1024.0)));
  const int columns = static_cast<int>(tile.width * scale) + x.block_reach + 2 * span;
  Launch& launch = add_blocks(dispatch, program, tile, span, columns,
                              {"ring", std::size_t{32} * (tile.width / span + 1)});
  append_axes(launch, x, y);
  // Odd, so that the ring's rows use all of the cache.
  append(launch,
         {{"ring_pitch", argument::value(std::int64_t{
                             tile.width / span * dispatch.pass.source().format.channels | 1})}});
}

} // namespace

bool sums_exactly(const Step& step) {
  const auto* slide = step.get_if<family::Slide>();
  const Depth depth = step.result.format.depth;
  return slide != nullptr && !step.weighted && !step.linear && depth != Depth::f32 &&
         white_level(depth) * (2 * slide->radius + 1) * (2 * slide->radius + 1) <= 0x1p24;
}

void add_resample(const Dispatch& dispatch, const family::Resample& resample) {
  const GroupedTaps x = grouped_taps(dispatch, 0, 4);
  if (dispatch.step().result.size.height > least_enlargement * resample.window.height) {
    add_enlarge(dispatch, resample, x);
    return;
  }
  const bool is_whole = suits_whole_weights(dispatch);
  const GroupedTaps y = grouped_taps(dispatch, 1, 4, 0, is_whole ? 2 : 1);
  ProgramText program = block_program(dispatch);
  if (is_whole) {
    program.define("HAS_WHOLE_WEIGHTS", "").add("storage/pairs.cl");
  }
  append_axes(add_separable(dispatch, program.add("schedules/strip/resample_axis.cl"),
                            {x.block_reach, y.block_reach},
                            dispatch.step().weighted || dispatch.step().linear ? y.block_reach : 0),
              x, y, is_whole ? whole_weights(dispatch, y) : WholeWeights{});
}

void add_symmetric(const Dispatch& dispatch, int radius) {
  ProgramText program = block_program(dispatch);
  program.add(sums_exactly(dispatch.step()) ? "schedules/strip/running_line.cl"
                                            : "schedules/strip/symmetric_line.cl");
  add_line_maths(program.add("schedules/strip/symmetric_axis.cl"), dispatch.step(), true);
  const int reach = span + 2 * radius;
  const std::vector<float>& weights = dispatch.pass.taps(0).weights;
  append(add_separable(dispatch, program, {reach, reach}, reach),
         {{"weights", argument::constants(std::vector(weights.begin() + radius, weights.end()))},
          {"radius", argument::value(radius)},
          shift_of(dispatch.section)});
}

} // namespace texel::strips
