// Launches with a work-item for each pixel of the target.

#include "plan/tiles.hpp"

#include <algorithm>

namespace texel {
namespace {

using argument::constants;

bool is_tiled(const PassPlacement& placement) {
  return placement.variant.schedule == Schedule::tile;
}

std::string schedule_file(const PassPlacement& placement, std::string_view name) {
  return fmt::format("schedules/{}/{}.cl", name_of(placement.variant.schedule), name);
}

ProgramText grid_program(const Job& job, const PassPlacement& placement,
                         bool source_decoded = false, bool target_decoded = false) {
  ProgramText program(placement.pass, Lanes::pixel);
  program.fetches({job[placement.source].storage, source_decoded}, placement.variant.sampling);
  program.writes({job[placement.target].storage, target_decoded});
  return program;
}

void add_grid_remap(Job& job, const PassPlacement& placement) {
  ProgramText program = grid_program(job, placement);
  program.flag("TRANSPOSES", placement.pass.step.transposes).add("schedules/pixel/remap.cl");
  Launch launch = begin_launch(job, placement, program);
  append(launch, {constants(first_taps(placement, 0)), constants(first_taps(placement, 1)),
                  background_of(placement.pass)});
  job.launches.push_back(std::move(launch));
}

void append_line(Launch& launch, const PassPlacement& placement, int axis) {
  const Taps& taps = placement.pass.taps.at(axis);
  const std::vector<int> first = first_taps(placement, axis);
  const std::size_t start = axis == 0 ? placement.part.result.x : placement.part.result.y;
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
  append(launch,
         {constants(spans), constants(shared ? taps.weights : weights),
          shared ? argument::value(0, 1) : argument::value(1, static_cast<int>(first.size()))});
}

/// `original` is the pass's source, which only the second launch is given.
void add_line(Job& job, const PassPlacement& placement, int axis,
              std::optional<SurfaceId> original) {
  const Step& step = placement.pass.step;
  const bool slides = step.family == Family::slide;
  const bool concludes = original && !slides && !step.kernel.empty();
  ProgramText program = grid_program(job, placement, original.has_value(), !original);
  program.define("ALONG", axis == 0 ? "x" : "y")
      .add(slides ? "ops/" + step.kernel + ".cl" : "ops/sum.cl");
  if (concludes) {
    program.define("CONCLUDES", "").also_reads({job[*original].storage});
    program.add("ops/" + step.kernel + ".cl");
  }
  program.add("schedules/pixel/line_taps.cl").add(schedule_file(placement, "line"));

  Launch launch = begin_launch(job, placement, program);
  launch.label += axis == 0 ? " across" : " down";
  append_line(launch, placement, axis);
  if (concludes) {
    append(launch, {*original, shift_of(placement.part)});
  }
  if (is_tiled(placement)) {
    const Size chunk = tiles::line_chunk(placement.variant.work_group, axis);
    append(launch, {argument::LocalMemory{tiles::pixel_bytes(chunk)},
                    argument::value(chunk.width, chunk.height)});
  }
  bound_duration(launch, placement.device, std::ranges::max(placement.pass.taps.at(axis).count));
  job.launches.push_back(std::move(launch));
}

void add_two_lines(Job& job, const PassPlacement& placement) {
  // The order that keeps less between the launches. Every part of an image must take the same.
  const Size from = placement.pass.source.size;
  const Size to = placement.pass.result.size;
  const bool across_first =
      Size{to.width, from.height}.pixels() < Size{from.width, to.height}.pixels();
  const auto& [source, result] = placement.part;
  PassPlacement first = placement;
  PassPlacement second = placement;
  first.target = second.source = floats_between(job, placement,
                                                across_first ? Size{result.width, source.height}
                                                             : Size{source.width, result.height});
  add_line(job, first, across_first ? 0 : 1, std::nullopt);
  add_line(job, second, across_first ? 1 : 0, placement.source);
}

/// Where each pixel along an axis lies in the part's source.
std::vector<float> sampler_positions(const PassPlacement& placement, int axis) {
  const Taps& taps = placement.pass.taps.at(axis);
  std::size_t pixel = axis == 0 ? placement.part.result.x : placement.part.result.y;
  std::vector<float> positions;
  for (const int first : first_taps(placement, axis)) {
    positions.push_back(static_cast<float>(first + 1.5 - taps.weights[pixel++ * taps.stride]));
  }
  return positions;
}

void add_sampled(Job& job, const PassPlacement& given) {
  const bool warps = given.pass.step.family == Family::warp;
  const bool decodes = given.pass.step.weighted || given.pass.step.linear;
  PassPlacement placement = given;
  if (decodes) {
    PassPlacement decoding = given;
    decoding.target = placement.source = floats_between(job, given, given.part.source.size());
    ProgramText program = grid_program(job, decoding, false, true);
    job.launches.push_back(begin_launch(job, decoding, program.add("schedules/pixel/convert.cl")));
    job.launches.back().label += " decode";
  }
  ProgramText program = grid_program(job, placement, decodes);
  if (warps) {
    program.add("sampling/positions.cl").add("schedules/pixel/warp_sampled.cl");
  } else {
    program.add("schedules/pixel/stretch.cl");
  }
  Launch launch = begin_launch(job, placement, program);
  if (warps) {
    append_warp(launch, placement);
  } else {
    append(launch, {constants(sampler_positions(placement, 0)),
                    constants(sampler_positions(placement, 1))});
  }
  job.launches.push_back(std::move(launch));
}

void add_grid_window(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  ProgramText program = grid_program(job, placement);
  add_window_maths(program.add(schedule_file(placement, "window_access")), step);
  program.add(schedule_file(placement, "window"));
  if (!step.user_source.empty()) {
    program.add_users(step.user_file, step.user_source); // Last, so its macros reach none of ours.
  }
  Launch launch = begin_launch(job, placement, program);
  const Rect result = placement.part.result;
  append(launch,
         {shift_of(placement.part),
          argument::value(result.x, result.y, step.result.size.width, step.result.size.height)});
  if (is_tiled(placement)) {
    append(launch, {argument::LocalMemory{
                       tiles::pixel_bytes(tiles::with_halo(placement.variant.work_group, step))}});
  }
  bound_duration(launch, placement.device, taps_per_pixel(step));
  job.launches.push_back(std::move(launch));
}

void add_grid_warp(Job& job, const PassPlacement& placement) {
  ProgramText program = grid_program(job, placement);
  add_warp_maths(program, placement.pass.step, "schedules/pixel/warp_access.cl");
  Launch launch = begin_launch(job, placement, program.add("schedules/pixel/warp.cl"));
  append_warp(launch, placement);
  bound_duration(launch, placement.device, taps_per_pixel(placement.pass.step));
  job.launches.push_back(std::move(launch));
}

} // namespace

void add_grid_launches(Job& job, const PassPlacement& placement) {
  const Family family = placement.pass.step.family;
  if (family == Family::remap) {
    add_grid_remap(job, placement);
  } else if (family == Family::window) {
    add_grid_window(job, placement);
  } else if (sampler_interpolates(placement.pass.step, placement.variant)) {
    add_sampled(job, placement);
  } else if (family == Family::warp) {
    add_grid_warp(job, placement);
  } else {
    add_two_lines(job, placement);
  }
}

} // namespace texel
