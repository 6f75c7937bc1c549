#pragma once

#include "plan/choice.hpp"
#include "plan/program.hpp"

namespace texel {

/// One pass on its way into a job.
struct PassPlacement {
  const Pass& pass;
  Part part;
  const Device& device;
  Variant variant; ///< Nothing in it is automatic.
  SurfaceId source;
  SurfaceId target;
};

/// A work-item for each pixel: the pixel schedule, and the part of the tile schedule that has no
/// quads.
void add_grid_launches(Job& job, const PassPlacement& placement);
void add_tile_launches(Job& job, const PassPlacement& placement);
void add_strip_launch(Job& job, const PassPlacement& placement);
/// Measures `placement.source`; the target is unused.
void add_measuring(Job& job, const PassPlacement& placement, Measure measure, bool sums);

// Shared by the schedules.

/// A launch whose arguments so far are SOURCE, TARGET and PARAMETERS. Its range covers the target.
Launch begin_launch(const Job& job, const PassPlacement& placement, const ProgramText& program);
void append(Launch& launch, std::initializer_list<Argument> arguments);
/// Slices a GPU's launch, since a desktop resets a GPU that is busy for a few seconds. `taps` is
/// the work of one work-item, counted in pixels that it reads and adds up.
void bound_duration(Launch& launch, const Device& device, double taps);
/// Appends WORKERS, and makes the range one work-item per core.
void add_workers(Launch& launch, const Device& device, std::size_t patch_bytes,
                 std::size_t own_bytes, Size tile);

/// A surface for what lies between two launches of a pass. Passes share those that are alike, but
/// it is never the placement's own source or target.
SurfaceId surface_between(Job& job, const PassPlacement& placement, const Surface& surface);
/// The same in the source's layout, for a filter's own floats.
SurfaceId floats_between(Job& job, const PassPlacement& placement, Size size);

/// The first tap of each pixel of the part along an axis, counted from the part's source.
std::vector<int> first_taps(const PassPlacement& placement, int axis);
/// From a pixel of the part's result to the pixel under it in the part's source.
argument::Value shift_of(const Part& part);
/// In the image's own levels and order.
argument::Value background_of(const Pass& pass);

void add_window_maths(ProgramText& program, const Step& step);
void add_warp_maths(ProgramText& program, const Step& step, std::string_view access);
void append_warp(Launch& launch, const PassPlacement& placement);

/// How many source pixels a window or a warp reads for one of the result.
double taps_per_pixel(const Step& step);

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

} // namespace texel
