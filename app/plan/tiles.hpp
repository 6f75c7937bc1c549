#pragma once

#include "plan/launches.hpp"

// The tile schedule: a work-group makes a tile of the result, and shares its source through local
// memory. Its work-items hold quads, except in a user's kernel, a large median and a filter that is
// too long for one launch.

namespace texel::tiles {

constexpr int quad = 4; ///< Pixels.

Size usual_work_group(const Pass& pass);
/// What the smallest tile needs.
std::size_t least_local_bytes(const Pass& pass, Size work_group);
/// As much local memory as one tile may take. It leaves room for other work-groups.
std::size_t local_budget(const Device& device);

// For the kernels that hold single pixels.

constexpr std::size_t pixel_bytes(Size size) { return size.pixels() * 4 * sizeof(float); }
Size with_halo(Size tile, const family::Stencil& stencil);
/// The source pixels that a work-group loads at a time, when it filters along one axis.
Size line_chunk(Size work_group, int axis);

// For those that hold quads.

/// Everything up to the kernel's own files.
ProgramText begin_program(const Dispatch& dispatch, Side source);
/// Gives the launch a work-group for each tile of an area. `taps` is the work for one pixel.
void cover(Launch& launch, const Device& device, Size area, Size tile, double taps);

/// Resample, symmetric and slide steps, in one launch unless the filter is too long.
/// `per_result` is the source's columns for each of the result.
void add_separable(const Dispatch& dispatch, double per_result = 1);
void add_wide_slide(const Dispatch& dispatch);

} // namespace texel::tiles
