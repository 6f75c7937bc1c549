// Which tile kernel runs a pass, and those for remaps, stencils, warps, lookups and blends.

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
/// For kernels that keep nothing in local memory.
constexpr Size plain_tile{128, 16};

/// The source that a warp's tile reads, in whole quads wherever it starts.
Size warp_box(const family::Warp& warp, Size tile) {
  // A projected position may be found on either side of a whole number, and so may its bound.
  const int doubt = std::holds_alternative<Projection>(warp.inverse) ? 3 : 0;
  const auto side = [tile, doubt](const family::Warp::Axis& axis) {
    const std::int64_t travel =
        std::abs(axis.per_column) * (tile.width - 1) + std::abs(axis.per_row) * (tile.height - 1);
    return static_cast<int>(std::min<std::int64_t>(travel >> 32, largest_side)) + 1 + axis.taps +
           doubt;
  };
  const auto axes = warp.axes();
  return {round_up(side(axes[0]) + quad - 1, quad), side(axes[1])};
}

std::size_t local_bytes(const Pass& pass, Size tile) {
  if (const auto* warp = pass.step.get_if<family::Warp>()) {
    const Size box = warp_box(*warp, tile);
    return pixel_bytes({box.width + 1, box.height});
  }
  const auto& stencil = pass.step.as<family::Stencil>();
  const Size held{tile.width + 2 * round_up(stencil.radius.width, quad),
                  with_halo(tile, stencil).height};
  return held.pixels() * pass.source().format.channels * sizeof(float);
}

/// The best tile of a stencil or warp within a budget, or else the smallest that is worth the
/// group.
Size tile_within(const Pass& pass, Size work_group, std::size_t budget) {
  const std::vector<Size> sizes =
      pass.step.is<family::Warp>()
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

Size tile_for(const Dispatch& dispatch) {
  return tile_within(dispatch.pass, dispatch.variant.work_group, local_budget(dispatch.device));
}

ProgramText program_for(const Dispatch& dispatch, Size tile) {
  return begin_program(dispatch, {dispatch.source_storage()})
      .writes({dispatch.target_storage()})
      .define("TILE_WIDTH", tile.width)
      .define("TILE_HEIGHT", tile.height);
}

/// The last entry fills the last quad.
argument::Constants in_quads(std::vector<int> positions) {
  positions.resize(round_up(static_cast<int>(positions.size()), quad), positions.back());
  return argument::constants(positions);
}

void add(const Dispatch& dispatch, const family::Remap& remap) {
  const Size tile = remap.transposes ? Size{32, 64} : plain_tile;
  ProgramText program = program_for(dispatch, tile);
  add_remap_maths(program, dispatch.step())
      .flag("TRANSPOSES", remap.transposes)
      .flag("MIRRORS", remap.window.width < 0);
  Launch& launch = begin_launch(dispatch, program.add("schedules/tile/remap.cl"));
  append(launch, {{"of_columns", in_quads(first_taps(dispatch, 0))},
                  {"of_rows", in_quads(first_taps(dispatch, 1))},
                  {"background", levels_of(remap.background, dispatch.pass.source().format)}});
  cover(launch, dispatch.device, dispatch.section.result.size(), tile, 1);
}

void add(const Dispatch& dispatch, const family::Resample& resample) {
  add_separable(dispatch, resample.window.width / dispatch.step().result.size.width);
}

void add(const Dispatch& dispatch, const family::Symmetric& /*symmetric*/) {
  add_separable(dispatch);
}

void add(const Dispatch& dispatch, const family::Slide& slide) {
  slide.radius >= least_wide_slide ? add_wide_slide(dispatch) : add_separable(dispatch);
}

/// As many as share their loads without running out of registers, and leave no work-item idle.
int rows_at_once(const Dispatch& dispatch, int radius, Size tile) {
  const Maths& maths = dispatch.step().maths;
  const int most = radius > 2 ? 1 : maths.ranks ? 4 : maths.mixes_channels ? 1 : 2;
  const std::int64_t each = tile.pixels() / quad / dispatch.variant.work_group.pixels();
  return static_cast<int>(std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(each, 1, most)));
}

void add(const Dispatch& dispatch, const family::Stencil& stencil) {
  if (stencil.users || is_large_median(dispatch.step())) {
    (stencil.users ? add_grid_launches : add_large_median)(dispatch);
    return;
  }
  const Size tile = tile_for(dispatch);
  ProgramText program = program_for(dispatch, tile);
  program.define(
      "ROWS", rows_at_once(dispatch, std::max(stencil.radius.width, stencil.radius.height), tile));
  add_stencil_maths(program.add("schedules/tile/quad_stencil_access.cl"), dispatch.step());
  Launch& launch = begin_launch(dispatch, program.add("schedules/tile/quad_stencil.cl"));
  append(launch,
         {shift_of(dispatch.section), {"memory", LocalMemory{local_bytes(dispatch.pass, tile)}}});
  cover(launch, dispatch.device, dispatch.section.result.size(), tile,
        taps_per_pixel(stencil, dispatch.step()));
}

void add(const Dispatch& dispatch, const family::Warp& warp) {
  const Size tile = tile_for(dispatch);
  const Size box = warp_box(warp, tile);
  ProgramText program = program_for(dispatch, tile);
  add_warp_maths(program, warp, "schedules/tile/warp_access.cl");
  Launch& launch = begin_launch(dispatch, program.add("schedules/tile/warp.cl"));
  append_warp(launch, dispatch);
  append(launch, {{"box_size", value(box.width, box.height)},
                  {"box", LocalMemory{local_bytes(dispatch.pass, tile)}}});
  cover(launch, dispatch.device, dispatch.section.result.size(), tile, taps_per_pixel(warp));
}

void add(const Dispatch& dispatch, const family::Lookup& /*lookup*/) {
  ProgramText program = program_for(dispatch, plain_tile);
  Launch& launch =
      begin_launch(dispatch, add_lookup_maths(program, dispatch).add("schedules/tile/lookup.cl"));
  append_lookup(launch, dispatch);
  cover(launch, dispatch.device, dispatch.section.result.size(), plain_tile, 8);
}

void add(const Dispatch& dispatch, const family::Blend& /*blend*/) {
  ProgramText program = program_for(dispatch, plain_tile);
  Launch& launch =
      begin_launch(dispatch, add_blend_maths(program, dispatch).add("schedules/tile/blend.cl"));
  append_layer(launch, dispatch);
  cover(launch, dispatch.device, dispatch.section.result.size(), plain_tile, 2);
}

} // namespace

Size usual_work_group(const Pass& pass) {
  return pass.step.users_kernel() != nullptr || is_large_median(pass.step) ? Size{16, 16}
                                                                           : Size{32, 4};
}

std::size_t least_local_bytes(const Pass& pass, Size work_group) {
  const Step& step = pass.step;
  if (is_large_median(step)) {
    return large_median_local_bytes(work_group);
  }
  if (step.users_kernel() != nullptr) {
    return pixel_bytes(with_halo(work_group, step.as<family::Stencil>()));
  }
  if (step.is<family::Stencil>() || step.is<family::Warp>()) {
    return local_bytes(pass, tile_within(pass, work_group, 0));
  }
  return step.is<family::Remap>() || step.is<family::Lookup>() || step.is<family::Blend>()
             ? 0
             : pixel_bytes(line_chunk(work_group, 0));
}

std::size_t local_budget(const Device& device) {
  return std::min<std::size_t>(device.local_memory_bytes, 40 << 10);
}

Size with_halo(Size tile, const family::Stencil& stencil) {
  return {tile.width + 2 * stencil.radius.width, tile.height + 2 * stencil.radius.height};
}

Size line_chunk(Size work_group, int axis) {
  (axis == 0 ? work_group.width : work_group.height) *= 4;
  return work_group;
}

ProgramText begin_program(const Dispatch& dispatch, Side source) {
  const Size group = dispatch.variant.work_group;
  ProgramText program(dispatch.pass, Lanes::quad);
  program.define("GROUP_WIDTH", group.width).define("GROUP_HEIGHT", group.height);
  if (dispatch.device.platform == "rusticl") {
    program.define("AVOIDS_STRUCTS", "");
  }
  program.flag("RANKS", dispatch.step().maths.ranks).add("schedules/tile/group.cl");
  return program.fetches(source, dispatch.variant.sampling);
}

void cover(Launch& launch, const Device& device, Size area, Size tile, double taps) {
  const Size group = launch.variant.work_group;
  launch.range = {divide_up(area.width, tile.width) * group.width,
                  divide_up(area.height, tile.height) * group.height};
  bound_duration(launch, device, taps * tile.pixels() / group.pixels());
}

} // namespace texel::tiles

void texel::add_tile_launches(const Dispatch& dispatch) {
  dispatch.pass.visit([&](const auto& kind) { tiles::add(dispatch, kind); });
}
