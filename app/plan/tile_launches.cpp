// Which tile kernel runs a pass, and those for remaps, windows and warps.

#include "plan/median.hpp"
#include "plan/tiles.hpp"

#include <algorithm>
#include <bit>

namespace texel::tiles {
namespace {

using argument::LocalMemory;
using argument::value;

/// From this radius on, four launches whose cost does not grow are faster than one.
constexpr int least_wide_slide = 16;

bool is_users(const Step& step) { return !step.user_source.empty(); }

/// The source that a warp's tile reads, in whole quads wherever it starts.
Size warp_box(const Step& step, Size tile) {
  const auto side = [tile](const WarpAxis& axis) {
    const std::int64_t travel =
        std::abs(axis.per_column) * (tile.width - 1) + std::abs(axis.per_row) * (tile.height - 1);
    return static_cast<int>(std::min<std::int64_t>(travel >> 32, largest_side)) + 1 + axis.taps;
  };
  const auto axes = warp_axes(step);
  return {round_up(side(axes[0]) + quad - 1, quad), side(axes[1])};
}

std::size_t local_bytes(const Pass& pass, Size tile) {
  if (pass.step.family == Family::warp) {
    const Size box = warp_box(pass.step, tile);
    return pixel_bytes({box.width + 1, box.height});
  }
  const Size held{tile.width + 2 * round_up(pass.step.radius.width, quad),
                  with_halo(tile, pass.step).height};
  return held.pixels() * pass.source.format.channels * sizeof(float);
}

/// The best tile of a window or warp within a budget, or else the smallest that is worth the group.
Size tile_within(const Pass& pass, Size work_group, std::size_t budget) {
  const std::vector<Size> sizes =
      pass.step.family == Family::warp
          ? std::vector<Size>{{32, 32}, {32, 24}, {32, 16}, {16, 16}, {16, 8}, {8, 8}, {4, 8}}
          : std::vector<Size>{{128, 16}, {128, 8}, {64, 8}, {32, 8}, {16, 8}, {8, 8}, {4, 4}};
  Size tile = sizes.front();
  for (const Size smaller : sizes) {
    if (local_bytes(pass, tile) > budget &&
        smaller.pixels() >= std::min<std::int64_t>(work_group.pixels(), 256)) {
      tile = smaller;
    }
  }
  return tile;
}

Size tile_for(const PassPlacement& placement) {
  return tile_within(placement.pass, placement.variant.work_group, local_budget(placement.device));
}

ProgramText program_for(const Job& job, const PassPlacement& placement, Size tile) {
  return begin_program(placement, {job[placement.source].storage})
      .writes({job[placement.target].storage})
      .define("TILE_WIDTH", tile.width)
      .define("TILE_HEIGHT", tile.height);
}

/// The last entry fills the last quad.
argument::Constants in_quads(std::vector<int> positions) {
  positions.resize(round_up(static_cast<int>(positions.size()), quad), positions.back());
  return argument::constants(positions);
}

void add_remap(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  const Size tile = step.transposes ? Size{32, 64} : Size{128, 16};
  ProgramText program = program_for(job, placement, tile);
  program.flag("TRANSPOSES", step.transposes).flag("MIRRORS", step.window.width < 0);
  Launch launch = begin_launch(job, placement, program.add("schedules/tile/remap.cl"));
  append(launch, {in_quads(first_taps(placement, 0)), in_quads(first_taps(placement, 1)),
                  background_of(placement.pass)});
  cover(launch, placement.device, placement.part.result.size(), tile, 1);
  job.launches.push_back(std::move(launch));
}

/// As many as share their loads without running out of registers, and leave no work-item idle.
int rows_at_once(const PassPlacement& placement, Size tile) {
  const Step& step = placement.pass.step;
  const int radius = std::max(step.radius.width, step.radius.height);
  const int most = step.ranks ? (radius <= 2 ? 4 : 1) : radius <= 2 && !step.mixes_channels ? 2 : 1;
  const std::int64_t each = tile.pixels() / quad / placement.variant.work_group.pixels();
  return static_cast<int>(std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(each, 1, most)));
}

void add_window(Job& job, const PassPlacement& placement) {
  const Size tile = tile_for(placement);
  ProgramText program = program_for(job, placement, tile);
  program.define("ROWS", rows_at_once(placement, tile));
  add_window_maths(program.add("schedules/tile/quad_window_access.cl"), placement.pass.step);
  Launch launch = begin_launch(job, placement, program.add("schedules/tile/quad_window.cl"));
  append(launch, {shift_of(placement.part), LocalMemory{local_bytes(placement.pass, tile)}});
  cover(launch, placement.device, placement.part.result.size(), tile,
        taps_per_pixel(placement.pass.step));
  job.launches.push_back(std::move(launch));
}

void add_warp(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  const Size tile = tile_for(placement);
  const Size box = warp_box(step, tile);
  ProgramText program = program_for(job, placement, tile);
  add_warp_maths(program, step, "schedules/tile/warp_access.cl");
  Launch launch = begin_launch(job, placement, program.add("schedules/tile/warp.cl"));
  append_warp(launch, placement);
  append(launch, {value(box.width, box.height), LocalMemory{local_bytes(placement.pass, tile)}});
  cover(launch, placement.device, placement.part.result.size(), tile, taps_per_pixel(step));
  job.launches.push_back(std::move(launch));
}

} // namespace

Size usual_work_group(const Pass& pass) {
  return is_users(pass.step) || is_large_median(pass.step) ? Size{16, 16} : Size{32, 4};
}

std::size_t least_local_bytes(const Pass& pass, Size work_group) {
  const Family family = pass.step.family;
  if (is_large_median(pass.step)) {
    return large_median_local_bytes(work_group);
  }
  if (is_users(pass.step)) {
    return pixel_bytes(with_halo(work_group, pass.step));
  }
  if (family == Family::window || family == Family::warp) {
    return local_bytes(pass, tile_within(pass, work_group, 0));
  }
  return family == Family::remap ? 0 : pixel_bytes(line_chunk(work_group, 0));
}

std::size_t local_budget(const Device& device) {
  return std::min<std::size_t>(device.local_memory_bytes, 40 << 10);
}

Size with_halo(Size tile, const Step& step) {
  return {tile.width + 2 * step.radius.width, tile.height + 2 * step.radius.height};
}

Size line_chunk(Size work_group, int axis) {
  (axis == 0 ? work_group.width : work_group.height) *= 4;
  return work_group;
}

ProgramText begin_program(const PassPlacement& placement, Side source) {
  const Size group = placement.variant.work_group;
  ProgramText program(placement.pass, Lanes::quad);
  program.define("GROUP_WIDTH", group.width).define("GROUP_HEIGHT", group.height);
  if (placement.device.platform == "rusticl") {
    program.define("AVOIDS_STRUCTS", "");
  }
  program.flag("RANKS", placement.pass.step.ranks).add("schedules/tile/group.cl");
  return program.fetches(source, placement.variant.sampling);
}

void cover(Launch& launch, const Device& device, Size area, Size tile, double taps) {
  const Size group = launch.variant.work_group;
  launch.range = {divide_up(area.width, tile.width) * group.width,
                  divide_up(area.height, tile.height) * group.height};
  bound_duration(launch, device, taps * tile.pixels() / group.pixels());
}

} // namespace texel::tiles

void texel::add_tile_launches(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  if (step.family == Family::remap) {
    tiles::add_remap(job, placement);
  } else if (step.family == Family::warp) {
    tiles::add_warp(job, placement);
  } else if (is_large_median(step)) {
    add_large_median(job, placement);
  } else if (step.family == Family::window) {
    (tiles::is_users(step) ? add_grid_launches : tiles::add_window)(job, placement);
  } else if (step.family == Family::slide && step.radius.width >= tiles::least_wide_slide) {
    tiles::add_wide_slide(job, placement);
  } else if (!tiles::add_separable(job, placement)) {
    add_grid_launches(job, placement);
  }
}
