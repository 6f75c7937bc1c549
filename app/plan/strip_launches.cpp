// Which strip kernel runs a pass, and the ones that only move pixels about.

#include "plan/strips.hpp"

#include <algorithm>

namespace texel::strips {
namespace {

/// From these radii on, the kernels whose cost does not grow are the faster.
constexpr int least_sliding_box = 12;
constexpr int least_sliding_exact_box = 28;
constexpr int least_counted_median = 8;
constexpr int least_ranked_median = 5;
constexpr int least_ranked_float_median = 4;

constexpr int tiles_per_core = 16;

bool turns(const Step& step) { return step.transposes || step.window.width < 0; }

/// Whether the pass gives each byte a new value that depends only on its old one and its channel.
bool goes_level_by_level(const Job& job, const PassPlacement& placement) {
  const Pass& pass = placement.pass;
  const Storage stored = job[placement.source].storage;
  const auto takes_one_sample = [](const Step& point) {
    return !point.mixes_channels || point.measure == Measure::histogram;
  };
  return stored == job[placement.target].storage && stored.sample == Storage::Sample::u8 &&
         stored.step() == pass.source.format.channels && pass.result.format == pass.source.format &&
         !pass.finish.empty() && std::ranges::all_of(pass.finish, takes_one_sample);
}

void add_remap(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = begin_program(job, placement);
  program.flag("LEVEL_BY_LEVEL", goes_level_by_level(job, placement));
  program.add("schedules/strip/level_table.cl").add("schedules/strip/remap.cl");
  Launch launch = begin_launch(job, placement, program);
  // Whole rows, where they fit, make one stream through memory.
  const Size tile = even_tiles(placement, 16384, span);
  add_workers(launch, placement.device, 0, tile.width / span * span_bytes(job, placement), tile);
  const bool in_order = step.window.width == step.result.size.width;
  append(launch, {argument::constants(first_taps(placement, 0)),
                  argument::constants(first_taps(placement, 1)), background_of(placement.pass),
                  argument::value(in_order ? 1 : 0)});
  job.launches.push_back(std::move(launch));
}

void add_turn(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = begin_program(job, placement);
  program.flag("TRANSPOSES", step.transposes).define("AHEAD", pixels_ahead);
  program.add("schedules/strip/transpose.cl").add("schedules/strip/turn.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, span * span_bytes(job, placement),
              2 * span * placement.pass.source.format.channels * vector_bytes,
              step.transposes ? Size{1024, 64} : even_tiles(placement, largest_side, span));
  const int x_axis = step.transposes ? 1 : 0;
  append(launch,
         {argument::value(first_taps(placement, x_axis).front(),
                          first_taps(placement, 1 - x_axis).front()),
          argument::value(step.window.width < 0 ? -1 : 1, step.window.height < 0 ? -1 : 1)});
  job.launches.push_back(std::move(launch));
}

void add_warp(Job& job, const PassPlacement& placement) {
  constexpr int block = 128;
  ProgramText program = begin_program(job, placement);
  add_warp_maths(program.define("BLOCK", block), placement.pass.step,
                 "schedules/strip/warp_access.cl");
  Launch launch = begin_launch(job, placement, program.add("schedules/strip/warp.cl"));
  add_workers(launch, placement.device, 0, 3 * vector_bytes * block / span, {32 * block, 32});
  append_warp(launch, placement);
  job.launches.push_back(std::move(launch));
}

auto median_kernel_for(int radius, Storage source) {
  if (source.sample == Storage::Sample::u8) {
    return radius >= least_counted_median ? add_counted_median : add_window;
  }
  const bool has_floats = source.sample == Storage::Sample::f32;
  return radius >= (has_floats ? least_ranked_float_median : least_ranked_median)
             ? add_ranked_median
             : add_window;
}

auto kernel_for(const Step& step, Storage source) {
  const int radius = step.radius.width;
  switch (step.family) {
  case Family::resample:
    return add_resample;
  case Family::symmetric:
    return add_symmetric;
  case Family::slide:
    return step.ranks ||
                   radius >= (sums_exactly(step) ? least_sliding_exact_box : least_sliding_box)
               ? add_slide
               : add_symmetric;
  case Family::window:
    return step.kernel == "median" ? median_kernel_for(radius, source) : add_window;
  case Family::warp:
    return add_warp;
  default:
    return turns(step) ? add_turn : add_remap;
  }
}

} // namespace

bool is_flat(const Job& job, const PassPlacement& placement) {
  const Pass& pass = placement.pass;
  return job[placement.source].storage.step() == 3 && job[placement.target].storage.step() == 3 &&
         !pass.mixes_channels() && pass.step.family != Family::warp && !turns(pass.step);
}

ProgramText begin_program(const Job& job, const PassPlacement& placement) {
  const Storage source = job[placement.source].storage;
  const Storage target = job[placement.target].storage;
  ProgramText program(placement.pass, Lanes::span);
  if (placement.device.is_cpu) {
    program.define("ON_CPU", "");
  }
  program.flag("FLAT", is_flat(job, placement)).flag("RANKS", placement.pass.step.ranks);
  program.flag("ONLY_MOVES", source == target && placement.pass.finish.empty());
  program.reads({source}).writes({target}).add("schedules/strip/workers.cl");
  return program;
}

std::size_t span_bytes(const Job& job, const PassPlacement& placement) {
  return span * job[placement.source].storage.pixel_size();
}

Size even_tiles(const PassPlacement& placement, int widest, int lowest) {
  const auto [width, height] = placement.part.result.size();
  const int cores = placement.device.compute_units;
  const int across = divide_up(width, widest);
  const int down = std::clamp(height / std::max(lowest, 1), divide_up(cores, across),
                              divide_up(tiles_per_core * cores, across));
  return {round_up(divide_up(width, across), span), round_up(divide_up(height, down), span)};
}

} // namespace texel::strips

void texel::add_strip_launch(Job& job, const PassPlacement& placement) {
  strips::kernel_for(placement.pass.step, job[placement.source].storage)(job, placement);
}
