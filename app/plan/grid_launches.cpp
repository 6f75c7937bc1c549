// Launches with a work-item for each pixel of the target.

#include "plan/tiles.hpp"

#include <algorithm>

namespace texel {
namespace {

using argument::constants;

bool is_tiled(const Dispatch& dispatch) { return dispatch.variant.schedule == Schedule::tile; }

std::string schedule_file(const Dispatch& dispatch, std::string_view name) {
  return fmt::format("schedules/{}/{}.cl", name_of(dispatch.variant.schedule), name);
}

ProgramText grid_program(const Dispatch& dispatch, bool source_is_working = false,
                         bool target_is_working = false) {
  ProgramText program(dispatch.pass, Lanes::pixel);
  program.fetches({dispatch.source_storage(), source_is_working}, dispatch.variant.sampling);
  program.writes({dispatch.target_storage(), target_is_working});
  return program;
}

void add_grid(const Dispatch& dispatch, const family::Remap& remap) {
  ProgramText program = grid_program(dispatch);
  add_remap_maths(program, dispatch.step())
      .flag("TRANSPOSES", remap.transposes)
      .add("schedules/pixel/remap.cl");
  append(begin_launch(dispatch, program),
         {{"of_column", constants(first_taps(dispatch, 0))},
          {"of_row", constants(first_taps(dispatch, 1))},
          {"background", levels_of(remap.background, dispatch.pass.source().format)}});
}

void append_line(Launch& launch, const Dispatch& dispatch, int axis) {
  const Taps& taps = dispatch.pass.taps(axis);
  const std::vector<int> first = first_taps(dispatch, axis);
  const std::size_t start = axis == 0 ? dispatch.section.result.x : dispatch.section.result.y;
  std::vector<int> spans;
  // Tap by tap, so that neighbouring work-items read neighbouring weights.
  std::vector<float> weights(first.size() * taps.stride);
  for (std::size_t i = 0; i < first.size(); ++i) {
    spans.insert(spans.end(), {first[i], taps.count[start + i]});
    for (std::size_t k = 0; k < taps.stride; ++k) {
      weights[k * first.size() + i] = taps.weights[(start + i) * taps.stride + k];
    }
  }
  const bool shared = taps.stride == 0;
  append(launch, {{"spans", constants(spans)},
                  {"weights", constants(shared ? taps.weights : weights)},
                  {"strides", shared ? argument::value(0, 1)
                                     : argument::value(1, static_cast<int>(first.size()))}});
}

/// `original` is the pass's source, which only the second launch is given.
void add_line(const Dispatch& dispatch, int axis, std::optional<SurfaceId> original) {
  const bool reads_original = original && uses_original(dispatch.step());
  ProgramText program = grid_program(dispatch, original.has_value(), !original);
  if (reads_original) {
    program.reads({dispatch.submission[*original].storage}, "original");
  }
  add_line_maths(program.define("ALONG", axis == 0 ? "x" : "y"), dispatch.step(),
                 original.has_value());
  program.add("schedules/pixel/line_taps.cl").add(schedule_file(dispatch, "line"));

  Launch& launch = begin_launch(dispatch, program);
  launch.label += axis == 0 ? " across" : " down";
  append_line(launch, dispatch, axis);
  if (reads_original) {
    append(launch, {{"original", *original}, shift_of(dispatch.section)});
  }
  if (is_tiled(dispatch)) {
    const Size chunk = tiles::line_chunk(dispatch.variant.work_group, axis);
    append(launch, {{"chunk", argument::LocalMemory{tiles::pixel_bytes(chunk)}},
                    {"chunk_size", argument::value(chunk.width, chunk.height)}});
  }
  bound_duration(launch, dispatch.device, std::ranges::max(dispatch.pass.taps(axis).count));
}

void add_two_lines(const Dispatch& dispatch) {
  // The order that keeps less between the launches. Every section of an image must take the same.
  const Size from = dispatch.pass.source().size;
  const Size to = dispatch.pass.result.size;
  const bool across_first =
      Size{to.width, from.height}.pixels() < Size{from.width, to.height}.pixels();
  const auto& [source, result] = dispatch.section;
  Dispatch first = dispatch;
  Dispatch second = dispatch;
  first.target = second.source =
      floats_between(dispatch, across_first ? Size{result.width, source.height}
                                            : Size{source.width, result.height});
  add_line(first, across_first ? 0 : 1, std::nullopt);
  add_line(second, across_first ? 1 : 0, dispatch.source);
}

/// Where each pixel along an axis lies in the section's source.
std::vector<float> sampler_positions(const Dispatch& dispatch, int axis) {
  const Taps& taps = dispatch.pass.taps(axis);
  std::size_t pixel = axis == 0 ? dispatch.section.result.x : dispatch.section.result.y;
  std::vector<float> positions;
  for (const int first : first_taps(dispatch, axis)) {
    positions.push_back(static_cast<float>(first + 1.5 - taps.weights[pixel++ * taps.stride]));
  }
  return positions;
}

/// Starts the program of a sampler that interpolates. Where the stored values are not the working
/// ones, a launch first makes those, and they become the source.
ProgramText sampled_program(Dispatch& dispatch) {
  const bool converts = dispatch.step().weighted || dispatch.step().linear;
  if (converts) {
    Dispatch first = dispatch;
    first.target = dispatch.source = floats_between(dispatch, dispatch.section.source.size());
    begin_launch(first, grid_program(first, false, true).add("schedules/pixel/convert.cl")).label +=
        " decode";
  }
  return grid_program(dispatch, converts);
}

void add_grid(Dispatch dispatch, const family::Resample& /*resample*/) {
  if (!sampler_interpolates(dispatch.step(), dispatch.variant)) {
    add_two_lines(dispatch);
    return;
  }
  const ProgramText program = sampled_program(dispatch).add("schedules/pixel/stretch.cl");
  append(begin_launch(dispatch, program), {{"of_column", constants(sampler_positions(dispatch, 0))},
                                           {"of_row", constants(sampler_positions(dispatch, 1))}});
}

void add_grid(const Dispatch& dispatch, const family::Symmetric& /*symmetric*/) {
  add_two_lines(dispatch);
}
void add_grid(const Dispatch& dispatch, const family::Slide& /*slide*/) { add_two_lines(dispatch); }

void add_grid(Dispatch dispatch, const family::Stencil& stencil) {
  const Step& step = dispatch.step();
  const bool is_sampled = sampler_interpolates(step, dispatch.variant);
  ProgramText program = is_sampled ? sampled_program(dispatch) : grid_program(dispatch);
  if (step.layer) {
    add_layer_reader(program, dispatch);
  }
  program.flag("SAMPLER_INTERPOLATES", is_sampled).add("schedules/pixel/second_input.cl");
  add_stencil_maths(program.add(schedule_file(dispatch, "stencil_access")), step);
  program.add(schedule_file(dispatch, "stencil"));
  if (stencil.users) {
    program.add_users(stencil.users->path, stencil.users->source, stencil.users_macros);
  }
  Launch& launch = begin_launch(dispatch, program);
  const Rect result = dispatch.section.result;
  append(launch, {shift_of(dispatch.section),
                  {"whole", argument::value(result.x, result.y, step.result.size.width,
                                            step.result.size.height)}});
  if (step.layer) {
    append_layer(launch, dispatch);
  }
  if (is_tiled(dispatch)) {
    append(launch, {{"tile", argument::LocalMemory{tiles::pixel_bytes(
                                 tiles::with_halo(dispatch.variant.work_group, stencil))}}});
  }
  bound_duration(launch, dispatch.device, taps_per_pixel(stencil, step));
}

void add_grid(Dispatch dispatch, const family::Warp& warp) {
  const bool is_sampled = sampler_interpolates(dispatch.step(), dispatch.variant);
  ProgramText program = is_sampled ? sampled_program(dispatch) : grid_program(dispatch);
  if (is_sampled) {
    add_positions(program, warp).add("schedules/pixel/warp_sampled.cl");
  } else {
    add_warp_maths(program, warp, "schedules/pixel/warp_access.cl");
    program.add("schedules/pixel/warp.cl");
  }
  Launch& launch = begin_launch(dispatch, program);
  append_warp(launch, dispatch);
  bound_duration(launch, dispatch.device, taps_per_pixel(warp));
}

void add_grid(const Dispatch& dispatch, const family::Lookup& /*lookup*/) {
  ProgramText program = grid_program(dispatch);
  append_lookup(
      begin_launch(dispatch, add_lookup_maths(program, dispatch).add("schedules/pixel/lookup.cl")),
      dispatch);
}

void add_grid(const Dispatch& dispatch, const family::Blend& /*blend*/) {
  ProgramText program = grid_program(dispatch);
  append_layer(
      begin_launch(dispatch, add_blend_maths(program, dispatch).add("schedules/pixel/blend.cl")),
      dispatch);
}

} // namespace

void add_grid_launches(const Dispatch& dispatch) {
  dispatch.pass.visit([&](const auto& kind) { add_grid(dispatch, kind); });
}

} // namespace texel
