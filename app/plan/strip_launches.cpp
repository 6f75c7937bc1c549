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
/// Whole rows, where they fit, make one stream through memory.
constexpr int widest_streamed_row = 16384;

bool turns(const family::Remap* remap) {
  return remap != nullptr && (remap->transposes || remap->window.width < 0);
}

/// Whether the pass gives each byte a new value that depends only on its old one and its channel.
bool goes_level_by_level(const Dispatch& dispatch) {
  const Pass& pass = dispatch.pass;
  const Storage stored = dispatch.source_storage();
  const auto takes_one_sample = [](const Step& point) {
    return !point.maths.mixes_channels || point.measure() == Measure::histogram;
  };
  return stored == dispatch.target_storage() && stored.sample == Storage::Sample::u8 &&
         stored.step() == pass.source().format.channels &&
         pass.result.format == pass.source().format && !pass.finish.empty() &&
         std::ranges::all_of(pass.finish, takes_one_sample);
}

void add_remap(const Dispatch& dispatch, const family::Remap& remap) {
  ProgramText program = begin_program(dispatch);
  add_remap_maths(program, dispatch.step()).flag("LEVEL_BY_LEVEL", goes_level_by_level(dispatch));
  Launch& launch = begin_launch(
      dispatch, program.add("schedules/strip/level_table.cl").add("schedules/strip/remap.cl"));
  const Size tile = even_tiles(dispatch, widest_streamed_row, span);
  add_workers(launch, dispatch.device, tile, 0,
              {{"row", tile.width / span * span_bytes(dispatch)}});
  const bool in_order = remap.window.width == dispatch.step().result.size.width;
  append(launch, {{"of_column", argument::constants(first_taps(dispatch, 0))},
                  {"of_row", argument::constants(first_taps(dispatch, 1))},
                  {"background", levels_of(remap.background, dispatch.pass.source().format)},
                  {"in_order", argument::value(in_order ? 1 : 0)}});
}

void add_turn(const Dispatch& dispatch, const family::Remap& remap) {
  ProgramText program = begin_program(dispatch);
  program.flag("TRANSPOSES", remap.transposes).define("AHEAD", pixels_ahead);
  Launch& launch = begin_launch(
      dispatch, program.add("schedules/strip/transpose.cl").add("schedules/strip/turn.cl"));
  const std::size_t block_bytes = span * dispatch.pass.source().format.channels * vector_bytes;
  add_workers(launch, dispatch.device,
              remap.transposes ? Size{1024, 64} : even_tiles(dispatch, largest_side, span),
              span * span_bytes(dispatch), {{"rows", block_bytes}, {"columns", block_bytes}});
  const int x_axis = remap.transposes ? 1 : 0;
  append(launch, {{"origin", argument::value(first_taps(dispatch, x_axis).front(),
                                             first_taps(dispatch, 1 - x_axis).front())},
                  {"steps", argument::value(remap.window.width < 0 ? -1 : 1,
                                            remap.window.height < 0 ? -1 : 1)}});
}

void add(const Dispatch& dispatch, const family::Remap& remap) {
  (turns(&remap) ? add_turn : add_remap)(dispatch, remap);
}

void add(const Dispatch& dispatch, const family::Resample& resample) {
  if (only_halves(dispatch, resample)) {
    add_halving(dispatch);
  } else if (resamples_whole(dispatch, resample)) {
    add_whole_resample(dispatch);
  } else {
    add_resample(dispatch, resample);
  }
}

void add(const Dispatch& dispatch, const family::Symmetric& symmetric) {
  blurs_whole(dispatch, symmetric) ? add_whole_symmetric(dispatch, symmetric)
                                   : add_symmetric(dispatch, symmetric.radius);
}

void add(const Dispatch& dispatch, const family::Slide& slide) {
  const Step& step = dispatch.step();
  const bool slides =
      step.maths.ranks ||
      slide.radius >= (sums_exactly(step) ? least_sliding_exact_box : least_sliding_box);
  (slides ? add_slide : add_symmetric)(dispatch, slide.radius);
}

void add(const Dispatch& dispatch, const family::Stencil& stencil) {
  constexpr std::array least_large = {least_counted_median, least_ranked_median,
                                      least_ranked_float_median};
  const Storage::Sample sample = dispatch.source_storage().sample;
  if (!dispatch.step().maths.ranks ||
      stencil.radius.width < least_large.at(std::to_underlying(sample))) {
    add_stencil(dispatch, stencil.radius);
  } else {
    (sample == Storage::Sample::u8 ? add_counted_median : add_ranked_median)(dispatch,
                                                                             stencil.radius.width);
  }
}

void add(const Dispatch& dispatch, const family::Warp& warp) {
  constexpr int block = 128;
  ProgramText program = begin_program(dispatch);
  add_warp_maths(program.define("BLOCK", block), warp, "schedules/strip/warp_access.cl");
  Launch& launch = begin_launch(dispatch, program.add("schedules/strip/warp.cl"));
  add_workers(launch, dispatch.device, {32 * block, 32}, 0,
              {{"places", 5 * vector_bytes * block / span}});
  append_warp(launch, dispatch);
}

void add(const Dispatch& dispatch, const family::Lookup& /*lookup*/) {
  ProgramText program = begin_program(dispatch);
  Launch& launch =
      begin_launch(dispatch, add_lookup_maths(program, dispatch).add("schedules/strip/lookup.cl"));
  add_workers(launch, dispatch.device, even_tiles(dispatch, widest_streamed_row, span),
              4 * vector_bytes);
  append_lookup(launch, dispatch);
}

void add(const Dispatch& dispatch, const family::Blend& /*blend*/) {
  ProgramText program = begin_program(dispatch);
  Launch& launch =
      begin_launch(dispatch, add_blend_maths(program, dispatch).add("schedules/strip/blend.cl"));
  add_workers(launch, dispatch.device, even_tiles(dispatch, widest_streamed_row, span),
              4 * vector_bytes);
  append_layer(launch, dispatch);
}

} // namespace

bool is_flat(const Dispatch& dispatch) {
  const Pass& pass = dispatch.pass;
  return dispatch.source_storage().step() == 3 && dispatch.target_storage().step() == 3 &&
         !pass.mixes_channels() && !pass.step.is<family::Warp>() &&
         !turns(pass.step.get_if<family::Remap>());
}

bool keeps_plain_bytes(const Dispatch& dispatch) {
  const Pass& pass = dispatch.pass;
  const Format format = pass.source().format;
  const Storage stored = dispatch.source_storage();
  return stored == dispatch.target_storage() && stored.sample == Storage::Sample::u8 &&
         stored.step() == format.channels && !format.has_alpha() && pass.result.format == format &&
         pass.finish.empty() && !pass.step.linear;
}

ProgramText begin_program(const Dispatch& dispatch) {
  const Storage source = dispatch.source_storage();
  const Storage target = dispatch.target_storage();
  ProgramText program(dispatch.pass, Lanes::span);
  if (dispatch.device.is_cpu) {
    program.define("ON_CPU", "");
  }
  program.flag("FLAT", is_flat(dispatch)).flag("RANKS", dispatch.step().maths.ranks);
  program.flag("ONLY_MOVES", source == target && dispatch.pass.finish.empty());
  program.reads({source})
      .writes({target})
      .add("schedules/scratch.cl")
      .add("schedules/strip/workers.cl");
  return program;
}

std::size_t span_bytes(const Dispatch& dispatch) {
  return span * dispatch.source_storage().pixel_size();
}

Size even_tiles(const Dispatch& dispatch, int widest, int lowest) {
  const auto [width, height] = dispatch.section.result.size();
  const int cores = dispatch.device.compute_units;
  const int across = divide_up(width, widest);
  const int down = std::clamp(height / std::max(lowest, 1), divide_up(cores, across),
                              divide_up(tiles_per_core * cores, across));
  return {round_up(divide_up(width, across), span), round_up(divide_up(height, down), span)};
}

} // namespace texel::strips

void texel::add_strip_launch(const Dispatch& dispatch) {
  dispatch.pass.visit([&](const auto& kind) { strips::add(dispatch, kind); });
}
