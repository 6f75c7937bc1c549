// The strip kernels that filter each axis in turn, through blocks of 16 by 16 pixels.

#include "plan/strips.hpp"

#include <algorithm>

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

GroupedTaps grouped_taps(const PassPlacement& placement, int axis, int group, int least_taps = 0) {
  const Taps& taps = placement.pass.taps.at(axis);
  const std::vector<int> first = first_taps(placement, axis);
  const auto& [source, result] = placement.part;
  const int start = axis == 0 ? result.x : result.y;
  const int pixels = static_cast<int>(first.size());
  GroupedTaps grouped{.taps = least_taps};
  for (int i = 0; i < pixels; ++i) {
    grouped.taps = std::max(grouped.taps, first[i] + taps.count[start + i] - first[i - i % group]);
  }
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

std::vector<Argument> table_axes(const GroupedTaps& x, const GroupedTaps& y) {
  return {argument::constants(x.first), argument::constants(x.weights),
          argument::constants(y.first), argument::constants(y.weights),
          argument::value(x.taps, y.taps)};
}

struct Blocks {
  Size tile;
  Size reach;               ///< The most source pixels that a block reads.
  int capacity;             ///< In columns.
  std::size_t work_vectors; ///< For each channel, after the columns.
};

void add_blocks(Job& job, const PassPlacement& placement, const ProgramText& program,
                const Blocks& blocks, const std::vector<Argument>& axes) {
  const std::size_t vectors = blocks.work_vectors + blocks.capacity + 2 * span;
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device,
              std::max(blocks.reach.height, span) * span_bytes(job, placement),
              vectors * placement.pass.source.format.channels * vector_bytes, blocks.tile);
  launch.arguments.insert(launch.arguments.end(), axes.begin(), axes.end());
  append(launch, {argument::value(blocks.capacity)});
  job.launches.push_back(std::move(launch));
}

ProgramText block_program(const Job& job, const PassPlacement& placement) {
  ProgramText program = begin_program(job, placement);
  program.define("AHEAD", pixels_ahead).add("schedules/strip/transpose.cl");
  return program;
}

/// For strip/separable.cl, which has no use for narrow tiles.
Blocks along_rows(const PassPlacement& placement, Size reach, std::size_t work_vectors) {
  return {even_tiles(placement, 8192, span), reach, reach.width * 3 / 2 + 2 * span, work_vectors};
}

void add_enlarge(Job& job, const PassPlacement& placement, const GroupedTaps& x) {
  const Step& step = placement.pass.step;
  const GroupedTaps y =
      grouped_taps(placement, 1, 2, static_cast<int>(2 * support_of(step.filter)) + 1);
  ProgramText program = block_program(job, placement).add("schedules/strip/resample_axis.cl");
  program.define("ROW_TAPS", y.taps).add("schedules/strip/enlarge.cl");
  const double scale = step.window.width / step.result.size.width;
  const double rows_of_four_blocks = 4 * span * step.result.size.height / step.window.height;
  const Size tile = even_tiles(placement, static_cast<int>(512 / std::max(scale, 1.0)) + 1,
                               static_cast<int>(std::min(rows_of_four_blocks, 1024.0)));
  const int capacity = static_cast<int>(tile.width * scale) + x.block_reach + 2 * span;
  const std::size_t ring_vectors = std::size_t{32} * (tile.width / span + 1);
  add_blocks(job, placement, program, {tile, {x.block_reach, span}, capacity, ring_vectors},
             table_axes(x, y));
}

} // namespace

bool sums_exactly(const Step& step) {
  const Depth depth = step.result.format.depth;
  const double side = 2 * step.radius.width + 1;
  return step.family == Family::slide && !step.weighted && !step.linear && depth != Depth::f32 &&
         white_level(depth) * side * side <= 0x1p24;
}

void add_resample(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  const GroupedTaps x = grouped_taps(placement, 0, 4);
  if (step.result.size.height > least_enlargement * step.window.height) {
    add_enlarge(job, placement, x);
    return;
  }
  const GroupedTaps y = grouped_taps(placement, 1, 4);
  ProgramText program = block_program(job, placement).add("schedules/strip/resample_axis.cl");
  add_blocks(job, placement, program.add("schedules/strip/separable.cl"),
             along_rows(placement, {x.block_reach, y.block_reach}, 0), table_axes(x, y));
}

void add_symmetric(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = block_program(job, placement);
  program.add(sums_exactly(step) ? "schedules/strip/running_line.cl"
                                 : "schedules/strip/symmetric_line.cl");
  program.add("schedules/strip/symmetric_axis.cl");
  if (step.family == Family::symmetric && !step.kernel.empty()) {
    program.define("CONCLUDES", "").add("ops/" + step.kernel + ".cl");
  }
  const int radius = step.radius.width;
  const int reach = span + 2 * radius;
  const std::vector<float>& weights = placement.pass.taps[0].weights;
  add_blocks(job, placement, program.add("schedules/strip/separable.cl"),
             along_rows(placement, {reach, reach}, reach),
             {argument::constants(std::vector(weights.begin() + radius, weights.end())),
              argument::value(radius), shift_of(placement.part)});
}

} // namespace texel::strips
