#pragma once

#include "plan/choice.hpp"
#include "plan/program.hpp"

namespace texel {

/// One pass on its way into a submission.
struct Dispatch {
  Submission& submission;
  const Pass& pass;
  Section section;
  const Device& device;
  Variant variant; ///< Nothing in it is automatic.
  SurfaceId source;
  SurfaceId target{};
  SurfaceId other{}; ///< A second input.

  const Step& step() const { return pass.step; }
  Storage source_storage() const { return submission[source].storage; }
  Storage target_storage() const { return submission[target].storage; }
};

/// A work-item for each pixel: the pixel schedule, and the part of the tile schedule that has no
/// quads.
void add_grid_launches(const Dispatch& dispatch);
void add_tile_launches(const Dispatch& dispatch);
void add_strip_launch(const Dispatch& dispatch);
/// Measures `dispatch.source`; the target is unused.
void add_measuring(const Dispatch& dispatch, Measure measure, bool sums);
void add_bounds(const Dispatch& dispatch, double tolerance);

// Shared by the schedules.

/// Adds a launch whose arguments so far are SOURCE, TARGET and PARAMETERS. Its range covers the
/// target.
Launch& begin_launch(const Dispatch& dispatch, const ProgramText& program);
void append(Launch& launch, std::initializer_list<Argument> arguments);
/// Slices a GPU's launch, since a desktop resets a GPU that is busy for a few seconds. `taps` is
/// the work of one work-item, counted in pixels that it reads and adds up.
void bound_duration(Launch& launch, const Device& device, double taps);
/// A piece of a worker's scratch memory, under the name that its kernel asks for it by.
struct Partition {
  std::string_view name;
  std::size_t bytes = 0;
};
/// Appends SCRATCH: rooms that each hold these partitions. `count` is told the bytes of one, and
/// says how many there are.
int add_rooms(Launch& launch, const std::vector<Partition>& partitions,
              const std::function<int(std::size_t)>& count);
/// Appends WORKERS, and makes the range one work-item per core.
void add_workers(Launch& launch, const Device& device, Size tile, std::size_t patch_bytes,
                 std::vector<Partition> partitions = {});

/// A surface for what lies between two launches of a pass. Passes share those that are alike, but
/// it is never the dispatch's own source or target.
SurfaceId surface_between(const Dispatch& dispatch, const Surface& surface);
/// The same in the source's layout, for a filter's own floats.
SurfaceId floats_between(const Dispatch& dispatch, Size size);

/// The first tap of each pixel of the section along an axis, counted from the section's source.
std::vector<int> first_taps(const Dispatch& dispatch, int axis);
/// From a pixel of the section's result to the pixel under it in the section's source.
Argument shift_of(const Section& section);
/// In the image's own levels and order.
argument::Value levels_of(Colour colour, Format format);

/// Whether a separable filter sets its result against the pixel that was there, as sharpening does.
bool uses_original(const Step& step);
/// The fold of a separable filter, and on the last axis what it does with the original.
void add_line_maths(ProgramText& program, const Step& step, bool is_last_axis);
void add_stencil_maths(ProgramText& program, const Step& step);
ProgramText& add_positions(ProgramText& program, const family::Warp& warp);
void add_warp_maths(ProgramText& program, const family::Warp& warp, std::string_view access);
void append_warp(Launch& launch, const Dispatch& dispatch);
ProgramText& add_remap_maths(ProgramText& program, const Step& step);
ProgramText& add_lookup_maths(ProgramText& program, const Dispatch& dispatch);
void append_lookup(Launch& launch, const Dispatch& dispatch);
ProgramText& add_layer_reader(ProgramText& program, const Dispatch& dispatch);
void append_layer(Launch& launch, const Dispatch& dispatch);
/// With the reader of the layer.
ProgramText& add_blend_maths(ProgramText& program, const Dispatch& dispatch);

/// How many source pixels it reads for one of the result.
double taps_per_pixel(const family::Warp& warp);
double taps_per_pixel(const family::Stencil& stencil, const Step& step);

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

} // namespace texel
