// The strip schedule: a work-item for each core, with memory of its own.

#include "plan/launches.hpp"

#include <algorithm>
#include <cstdlib>

namespace texel {
namespace {

int knob(const char* n, int d) {
  const char* v = std::getenv(n);
  return v ? std::atoi(v) : d;
}

constexpr int span = 16; ///< Pixels in a vector.
constexpr std::size_t vector_bytes = span * sizeof(float);

/// From these radii on, the schedules whose cost does not grow are the faster.
constexpr int least_sliding_box = 12;
constexpr int least_counted_median = 6;

bool turns(const Step& step) { return step.transposes || step.window.width < 0; }

bool is_flat(const Job& job, const Placement& placement) {
  const auto is_packed_rgb = [&job](SurfaceId id) { return job[id].storage.step() == 3; };
  return is_packed_rgb(placement.source) && is_packed_rgb(placement.target) &&
         !placement.pass.mixes_channels() && placement.pass.step.family != Family::warp &&
         !turns(placement.pass.step);
}

ProgramText strip_program(const Job& job, const Placement& placement) {
  ProgramText program(placement.pass, Schedule::strip);
  program.flag("FLAT", is_flat(job, placement)).flag("RANKS", placement.pass.step.ranks);
  program.flag("ONLY_MOVES", job[placement.source].storage == job[placement.target].storage &&
                                 placement.pass.finish.empty());
  program.reads({job[placement.source].storage}).writes({job[placement.target].storage});
  program.add("schedules/strip/workers.cl");
  return program;
}

std::size_t span_bytes(const Job& job, const Placement& placement) {
  return span * job[placement.source].storage.pixel_size();
}

/// Even tiles of at most `widest`, low enough that each core draws several and, where the image
/// allows, at least `lowest` rows high. Sides are multiples of a span.
Size even_tiles(const Placement& placement, int widest, int lowest) {
  const auto [width, height] = placement.part.result.size();
  const auto parts = [](int total, int each) { return (total + each - 1) / each; };
  const int cores = placement.device.compute_units;
  const int across = parts(width, widest);
  const int down = std::max(parts(cores, across), std::min(parts(knob("TPC", 16) * cores, across),
                                                           height / std::max(lowest, 1)));
  return {round_up(parts(width, across), span), round_up(parts(height, down), span)};
}

void add_strip_remap(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = strip_program(job, placement);
  program.add("schedules/strip/remap.cl");
  Launch launch = begin_launch(job, placement, program);
  const Size tile = even_tiles(placement, 4096, span);
  add_workers(launch, placement.device, 0, tile.width / span * span_bytes(job, placement), tile);
  const bool in_order = step.window.width == step.result.size.width;
  append(launch, {argument::constants(first_taps(placement, 0)),
                  argument::constants(first_taps(placement, 1)), background_of(placement.pass),
                  argument::value(in_order ? 1 : 0)});
  job.launches.push_back(std::move(launch));
}

void add_strip_turn(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = strip_program(job, placement);
  program.flag("TRANSPOSES", step.transposes).define("AHEAD", 64);
  program.add("schedules/strip/transpose.cl").add("schedules/strip/turn.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, span * span_bytes(job, placement),
              2 * span * 4 * vector_bytes,
              step.transposes ? Size{1024, 64} : even_tiles(placement, largest_side, span));
  const int x_axis = step.transposes ? 1 : 0;
  append(launch,
         {argument::value(first_taps(placement, x_axis).front(),
                          first_taps(placement, 1 - x_axis).front()),
          argument::value(step.window.width < 0 ? -1 : 1, step.window.height < 0 ? -1 : 1)});
  job.launches.push_back(std::move(launch));
}

/// The taps of an axis in groups of four pixels, as strip/resample_axis.cl reads them.
struct GroupedTaps {
  std::vector<int> first;
  std::vector<float> weights;
  int taps = 0;
  int block_reach = 0; ///< The most source pixels that a span reads.
};

GroupedTaps grouped_taps(const Placement& placement, int axis, int group = 4, int fixed_taps = 0) {
  const Taps& taps = placement.pass.taps.at(axis);
  const std::vector<int> first = first_taps(placement, axis);
  const auto& [source, result] = placement.part;
  const int start = axis == 0 ? result.x : result.y;
  const int pixels = static_cast<int>(first.size());
  GroupedTaps grouped{.taps = fixed_taps};
  for (int i = 0; i < pixels; ++i) {
    grouped.taps = std::max(grouped.taps, first[i] + taps.count[start + i] - first[i - i % group]);
  }
  const int last_first = std::max(0, (axis == 0 ? source.width : source.height) - grouped.taps);
  for (int i = 0; i < round_up(pixels, span); i += group) {
    grouped.first.push_back(std::min(first[std::min(i, pixels - 1)], last_first));
    grouped.block_reach = std::max(grouped.block_reach, grouped.first.back() + grouped.taps -
                                                            grouped.first[(i - i % span) / group]);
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

/// `reach` is the most source pixels that a block reads, and `axes` the arguments of AXES.
void add_separable(Job& job, const Placement& placement, std::string_view axis_file, Size reach,
                   std::initializer_list<Argument> axes) {
  const Step& step = placement.pass.step;
  ProgramText program = strip_program(job, placement);
  if (step.family == Family::symmetric && !step.kernel.empty()) {
    program.define("CONCLUDES", "").add("ops/" + step.kernel + ".cl");
  }
  program.define("AHEAD", knob("AHEAD", 64));
  program.add("schedules/strip/transpose.cl").add(axis_file).add("schedules/strip/separable.cl");

  Launch launch = begin_launch(job, placement, program);
  const Size result = placement.part.result.size();
  const double scale =
      step.family == Family::resample ? step.window.width / step.result.size.width : 1;
  const int widest = std::max(knob("TW", 2048), 8 * reach.width);
  const Size tile = even_tiles(
      placement, static_cast<int>(std::min<double>(widest / scale + 1, result.width)), span);
  const int capacity = static_cast<int>(tile.width * scale) + reach.width + 2 * span;
  const std::size_t vectors = std::size_t{2} * span + capacity + reach.height;
  add_workers(launch, placement.device, std::max(reach.height, span) * span_bytes(job, placement),
              vectors * placement.pass.source.format.channels * vector_bytes, tile);
  append(launch, axes);
  append(launch, {argument::value(capacity)});
  job.launches.push_back(std::move(launch));
}

void add_strip_enlarge(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  const int taps = static_cast<int>(2 * support_of(step.filter)) + 1;
  const GroupedTaps y = grouped_taps(placement, 1, 2, taps);
  ProgramText program = strip_program(job, placement);
  program.define("AHEAD", 64).define("ROW_TAPS", taps).add("schedules/strip/transpose.cl");
  program.add("schedules/strip/resample_axis.cl").add("schedules/strip/enlarge.cl");

  Launch launch = begin_launch(job, placement, program);
  const GroupedTaps x = grouped_taps(placement, 0);
  const double scale = step.window.width / step.result.size.width;
  const Size tile = even_tiles(
      placement, static_cast<int>(512 / std::max(scale, 1.0)) + 1,
      static_cast<int>(std::min(64 * step.result.size.height / step.window.height, 1024.0)));
  const int capacity = static_cast<int>(tile.width * scale) + x.block_reach + 2 * span;
  const std::size_t vectors = std::size_t{2} * span + capacity + 2 * (tile.width + span);
  add_workers(launch, placement.device, span * span_bytes(job, placement),
              vectors * placement.pass.source.format.channels * vector_bytes, tile);
  append(launch, {argument::constants(x.first), argument::constants(x.weights),
                  argument::constants(y.first), argument::constants(y.weights),
                  argument::value(x.taps, taps), argument::value(capacity)});
  job.launches.push_back(std::move(launch));
}

void add_strip_resample(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  if (step.window.height * 1.25 < step.result.size.height) {
    return add_strip_enlarge(job, placement);
  }
  const GroupedTaps x = grouped_taps(placement, 0);
  const GroupedTaps y = grouped_taps(placement, 1);
  add_separable(job, placement, "schedules/strip/resample_axis.cl", {x.block_reach, y.block_reach},
                {argument::constants(x.first), argument::constants(x.weights),
                 argument::constants(y.first), argument::constants(y.weights),
                 argument::value(x.taps, y.taps)});
}

void add_strip_symmetric(Job& job, const Placement& placement) {
  const int radius = placement.pass.step.radius.width;
  const std::vector<float>& all = placement.pass.taps[0].weights;
  add_separable(job, placement, "schedules/strip/symmetric_axis.cl",
                {span + 2 * radius, span + 2 * radius},
                {argument::constants(std::vector(all.begin() + radius, all.end())),
                 argument::value(radius), shift_of(placement.part)});
}

/// Rows in a worker's own memory, as strip/float_rows.cl or strip/stored_rows.cl keeps them.
struct OwnRows {
  const char* file;
  int plane;         ///< In samples.
  std::size_t bytes; ///< Of one row.
};

OwnRows own_rows(const Job& job, const Placement& placement, int pixels) {
  const Storage storage = job[placement.source].storage;
  const bool ranks = placement.pass.step.ranks;
  const int channels = ranks ? storage.channels : placement.pass.source.format.channels;
  const int step = ranks || is_flat(job, placement) ? storage.step() : 1;
  // A vector may be read or written just past the end of a row.
  const int plane = round_up(round_up(pixels, span) * step, 64) + 128;
  return {ranks ? "schedules/strip/stored_rows.cl" : "schedules/strip/float_rows.cl", plane,
          plane * (channels / step) * (ranks ? storage.sample_size() : sizeof(float))};
}

/// The width at which a row in a worker's own memory takes about `bytes`.
int pixels_in(const Job& job, const Placement& placement, int bytes) {
  const std::size_t pixel = placement.pass.step.ranks
                                ? job[placement.source].storage.pixel_size()
                                : placement.pass.source.format.channels * sizeof(float);
  return bytes / static_cast<int>(pixel);
}

void add_strip_window(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  const int margin = round_up(step.radius.width, span);
  const Size tile =
      even_tiles(placement, pixels_in(job, placement, knob("RB", 24000)), 16 * step.radius.height);
  const OwnRows rows = own_rows(job, placement, tile.width + 2 * margin);
  ProgramText program = strip_program(job, placement);
  const int at_once = step.kernel == "bilateral" ||
                              std::max(step.radius.width, step.radius.height) > (step.ranks ? 3 : 1)
                          ? 1
                      : step.ranks ? 4
                                   : knob("ROWS", 2);
  program.define("ROWS", at_once);
  add_window_maths(program.add(rows.file).add("schedules/strip/window_access.cl"), step);
  Launch launch = begin_launch(job, placement, program.add("schedules/strip/window.cl"));
  add_workers(launch, placement.device, span_bytes(job, placement),
              (2 * step.radius.height + 2 * at_once) * rows.bytes, tile);
  append(launch, {shift_of(placement.part), argument::value(margin), argument::value(rows.plane)});
  job.launches.push_back(std::move(launch));
}

void add_counted_median(Job& job, const Placement& placement) {
  const int radius = placement.pass.step.radius.width;
  const Size tile = even_tiles(placement, 512, 16 * radius);
  const int width = tile.width + 2 * radius;
  const OwnRows rows = own_rows(job, placement, width);
  ProgramText program = strip_program(job, placement);
  program.add(rows.file).add("schedules/strip/median_counts.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, 0,
              3 * rows.bytes + width * job[placement.source].storage.pixel_size() * 256, tile);
  append(launch, {shift_of(placement.part), argument::value(radius), argument::value(rows.plane)});
  job.launches.push_back(std::move(launch));
}

void add_strip_slide(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  const int radius = step.radius.width;
  const Size tile = even_tiles(
      placement, std::max(pixels_in(job, placement, knob("RB", 6144)), 8 * radius), 16 * radius);
  const OwnRows rows = own_rows(job, placement, tile.width + 2 * radius);
  ProgramText program = strip_program(job, placement);
  program.add(rows.file).add("ops/" + step.kernel + ".cl").add("schedules/strip/slide.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, span_bytes(job, placement), (2 * radius + 4) * rows.bytes,
              tile);
  append(launch, {shift_of(placement.part), argument::value(radius),
                  argument::value(placement.part.result.y), argument::value(rows.plane),
                  argument::value(static_cast<float>(step.weights[0] * step.weights[0]))});
  job.launches.push_back(std::move(launch));
}

void add_strip_warp(Job& job, const Placement& placement) {
  ProgramText program = strip_program(job, placement);
  constexpr int block = 128;
  program.define("BLOCK", block);
  add_warp_maths(program, placement.pass.step, "schedules/strip/warp_access.cl");
  Launch launch = begin_launch(job, placement, program.add("schedules/strip/warp.cl"));
  add_workers(launch, placement.device, 0, 3 * vector_bytes * block / span, {32 * block, 32});
  append_warp(launch, placement);
  job.launches.push_back(std::move(launch));
}

} // namespace

void add_strip_launch(Job& job, const Placement& placement) {
  const Step& step = placement.pass.step;
  const int radius = step.radius.width;
  switch (step.family) {
  case Family::resample:
    return add_strip_resample(job, placement);
  case Family::symmetric:
    return add_strip_symmetric(job, placement);
  case Family::slide:
    return !step.ranks && radius < knob("BOX", least_sliding_box)
               ? add_strip_symmetric(job, placement)
               : add_strip_slide(job, placement);
  case Family::window:
    return step.kernel == "median" && radius >= knob("MED", least_counted_median) &&
                   job[placement.source].storage.sample == Storage::Sample::u8
               ? add_counted_median(job, placement)
               : add_strip_window(job, placement);
  case Family::warp:
    return add_strip_warp(job, placement);
  default:
    return turns(step) ? add_strip_turn(job, placement) : add_strip_remap(job, placement);
  }
}

} // namespace texel
