// The pieces of a launch that every schedule builds in the same way.

#include "plan/launches.hpp"

#include "plan/median.hpp"

#include <algorithm>
#include <cmath>

namespace texel {

using argument::value;

Launch begin_launch(const Job& job, const PassPlacement& placement, const ProgramText& program) {
  const Surface& target = job[placement.target];
  const Size group = placement.variant.work_group;
  return {.label = placement.pass.label(),
          .variant = placement.variant,
          .program = program.text(),
          .arguments = {placement.source, placement.target,
                        argument::constants(parameters_of(placement.pass)), argument::Findings{}},
          .range = {round_up(target.size.width, group.width),
                    round_up(target.size.height, group.height)},
          .bytes = job[placement.source].bytes() + target.bytes(),
          .has_users_code = !placement.pass.step.user_source.empty()};
}

void append(Launch& launch, std::initializer_list<Argument> arguments) {
  launch.arguments.insert(launch.arguments.end(), arguments);
}

void bound_duration(Launch& launch, const Device& device, double taps) {
  // A tenth of a second on the slowest compute units, Intel's: 8 lanes at 1 GHz, 20 cycles a tap.
  constexpr double taps_per_unit = 0.1 * 8 * 1e9 / 20;
  if (!device.is_gpu) {
    return;
  }
  const Size group = launch.variant.work_group;
  const double units = device.compute_units;
  // Fewer groups than units would take no less time.
  const double groups = std::max(units, taps_per_unit * units / (taps * group.pixels()));
  const int across = launch.range.width / group.width;
  if (groups < across) {
    launch.slice = {static_cast<int>(groups) * group.width, group.height};
  } else if (groups / across * group.height < launch.range.height) {
    launch.slice = {launch.range.width, static_cast<int>(groups / across) * group.height};
  }
}

void add_workers(Launch& launch, const Device& device, std::size_t patch_bytes,
                 std::size_t own_bytes, Size tile) {
  // The largest radii take tens of megabytes for each worker, and some processors have hundreds.
  constexpr std::size_t most_scratch_bytes = std::size_t{1} << 30;
  constexpr std::size_t span_bytes = 256;
  const std::size_t own_start = span_bytes + in_multiples(patch_bytes, 256);
  // The gap stops one core's prefetcher from taking lines that the next core is writing.
  const std::size_t each = own_start + in_multiples(own_bytes, 256) + 4096;
  const std::size_t affordable =
      std::min(most_scratch_bytes, device.global_memory_bytes / 4) / each;
  const std::size_t workers = std::clamp<std::size_t>(affordable, 1, device.compute_units);
  launch.range = {static_cast<int>(workers), 1};
  append(launch, {argument::Scratch{scratch_header_bytes + each * workers}, value(each, own_start),
                  value(tile.width, tile.height)});
}

SurfaceId surface_between(Job& job, const PassPlacement& placement, const Surface& surface) {
  const auto found = std::ranges::find_if(job.between, [&](SurfaceId earlier) {
    return job[earlier] == surface && earlier.index != placement.source.index &&
           earlier.index != placement.target.index;
  });
  return found != job.between.end() ? *found : job.between.emplace_back(job.add_surface(surface));
}

SurfaceId floats_between(Job& job, const PassPlacement& placement, Size size) {
  Surface surface{job[placement.source].storage, size};
  surface.storage.sample = Storage::Sample::f32;
  return surface_between(job, placement, surface);
}

std::vector<int> first_taps(const PassPlacement& placement, int axis) {
  const auto& [source, result] = placement.part;
  const int start = axis == 0 ? result.x : result.y;
  const int origin = (axis == 0) != placement.pass.step.transposes ? source.x : source.y;
  std::vector<int> first(axis == 0 ? result.width : result.height);
  for (std::size_t i = 0; i < first.size(); ++i) {
    first[i] = placement.pass.taps.at(axis).first[start + i] - origin;
  }
  return first;
}

argument::Value shift_of(const Part& part) {
  return value(part.result.x - part.source.x, part.result.y - part.source.y);
}

argument::Value background_of(const Pass& pass) {
  const Format format = pass.source.format;
  const auto level = [&format](double part) {
    const double exact = part * white_level(format.depth);
    return static_cast<float>(format.depth == Depth::f32 ? exact : std::round(exact));
  };
  const auto [red, green, blue, alpha] = pass.step.background;
  return value(level(format.bgr ? blue : red), level(green), level(format.bgr ? red : blue),
               level(alpha));
}

void add_window_maths(ProgramText& program, const Step& step) {
  const auto [across, down] = step.radius;
  program.define("RADIUS_X", across).define("RADIUS_Y", down);
  program.define("WINDOW_UNROLL", (2 * across + 1) * (2 * down + 1) <= 25 ? 25 : 1);
  if (is_large_median(step)) {
    program.add("ranks/keys.cl");
  }
  program.add("ops/" + step.kernel + ".cl");
}

void add_warp_maths(ProgramText& program, const Step& step, std::string_view access) {
  const auto [x, y] = warp_axes(step);
  program.define("TAPS_X", x.taps).define("TAPS_Y", y.taps);
  program.add("sampling/positions.cl").add(access).add("sampling/interpolate.cl");
}

double taps_per_pixel(const Step& step) {
  if (step.family == Family::warp) {
    const auto [x, y] = warp_axes(step);
    return 1.0 * x.taps * y.taps;
  }
  // Nothing says how far such a kernel reads, so it counts as a wide window.
  constexpr int unbounded_taps = 1000;
  // A median that is too wide to sort reads its window once for each bit of a sample.
  const int rounds =
      is_large_median(step) ? 8 * static_cast<int>(sample_bytes(step.result.format.depth)) : 1;
  return step.radius.width == unbounded
             ? unbounded_taps
             : rounds * (2.0 * step.radius.width + 1) * (2 * step.radius.height + 1);
}

void append_warp(Launch& launch, const PassPlacement& placement) {
  const Part& part = placement.part;
  const auto map = [&part](const WarpAxis& axis, std::int64_t source_start) {
    return value(axis.per_column, axis.per_row,
                 axis.origin + axis.per_column * part.result.x + axis.per_row * part.result.y -
                     (source_start << 32),
                 std::int64_t{0});
  };
  const auto [x, y] = warp_axes(placement.pass.step);
  append(launch, {map(x, part.source.x), map(y, part.source.y), background_of(placement.pass),
                  value(static_cast<float>(1 / x.widening), static_cast<float>(1 / y.widening))});
}

} // namespace texel
