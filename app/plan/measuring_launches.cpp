// One launch over the image, and for histograms and ranges a small one that joins what it found.

#include "plan/launches.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace texel {
namespace {

/// A power of two that divides any number of bins.
int joining_items(const Device& device) {
  const std::size_t limit =
      std::min<std::size_t>(device.largest_work_group, device.largest_work_group_sides.width);
  return static_cast<int>(std::bit_floor(std::min<std::size_t>(limit, 256)));
}

int histogram_turns(const Dispatch& dispatch) {
  return dispatch.variant.schedule == Schedule::strip &&
                 dispatch.pass.source().format.depth == Depth::u8
             ? 4
             : 1;
}

/// Everything up to the walk over the source, for a function that may tell the colours apart.
ProgramText walking_program(const Dispatch& dispatch, bool mixes_channels, bool is_flat = false) {
  const bool in_spans = dispatch.variant.schedule == Schedule::strip;
  Pass reading = copying_pass({{1, 1}, dispatch.pass.source().format});
  reading.step.maths.mixes_channels = mixes_channels;
  ProgramText program(reading, in_spans ? Lanes::span : Lanes::pixel);
  program.reads({dispatch.source_storage()});
  if (in_spans) {
    program.flag("FLAT", is_flat).add("schedules/scratch.cl").add("schedules/strip/workers.cl");
  }
  return program.add("measure/walk.cl");
}

/// Returns how many work-items walk.
int add_walk(const Dispatch& dispatch, ProgramText program, const std::string& name,
             std::initializer_list<Argument> arguments) {
  const bool in_spans = dispatch.variant.schedule == Schedule::strip;
  Launch& launch = dispatch.submission.launches.emplace_back(
      Launch{.label = name,
             .variant = dispatch.variant,
             .program = program.add("measure/" + name + ".cl").text(),
             .arguments = {{"source", dispatch.source}, {"measured", argument::Measurements{}}},
             .bytes = dispatch.submission[dispatch.source].bytes(),
             .starts_measuring = true});
  append(launch, arguments);
  const int items = in_spans ? 1 : joining_items(dispatch.device);
  launch.variant.work_group = {items, 1};
  launch.range = {items * dispatch.device.compute_units * 2, 1};
  if (in_spans) {
    add_workers(launch, dispatch.device, {}, 256);
  }
  return launch.range.width;
}

Launch& add_joining(const Dispatch& dispatch, const std::string& name, int groups) {
  Variant variant = dispatch.variant;
  variant.work_group = {joining_items(dispatch.device), 1};
  return dispatch.submission.launches.emplace_back(
      Launch{.label = name,
             .variant = variant,
             .program = ProgramText().add("measure/" + name + ".cl").text(),
             .arguments = {{"measured", argument::Measurements{}}},
             .range = {groups * variant.work_group.width, 1}});
}

void reserve_measurements(const Dispatch& dispatch, std::size_t bytes) {
  dispatch.submission.measurements_bytes = std::max(dispatch.submission.measurements_bytes, bytes);
}

void add_histogram(const Dispatch& dispatch) {
  const Shape shape = dispatch.pass.source();
  if (shape.size.pixels() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("--equalize takes images of fewer than 2^32 pixels");
  }
  const int bins = bins_of(shape.format.depth);
  const int colours = shape.format.colours();
  const int copies = dispatch.variant.schedule == Schedule::strip
                         ? dispatch.device.compute_units * histogram_turns(dispatch)
                         : 1;
  add_walk(dispatch, walking_program(dispatch, true).define("TURNS", histogram_turns(dispatch)),
           "histogram", {{"copies", argument::value(copies)}});
  Launch& scan = add_joining(dispatch, "cumulate", colours);
  append(scan, {{"bin_count", argument::value(bins)},
                {"copies", argument::value(copies)},
                {"sums", argument::LocalMemory{(scan.variant.work_group.width + 1) *
                                               sizeof(std::uint32_t)}}});
  reserve_measurements(dispatch, sizeof(float) * (1 + copies) * colours * bins);
}

void add_range(const Dispatch& dispatch, bool sums) {
  constexpr std::size_t partial_bytes = 12 * sizeof(float);
  // One range for all colours does not care which is which.
  const bool is_flat = !sums && dispatch.source_storage().step() == 3;
  const int partials =
      add_walk(dispatch, walking_program(dispatch, false, is_flat).flag("SUMS", sums), "range",
               {}) *
      (dispatch.variant.schedule == Schedule::strip ? 16 : 1);
  Launch& reduce = add_joining(dispatch, "reduce", 1);
  append(reduce,
         {{"count", argument::value(partials)},
          {"partial", argument::LocalMemory{reduce.variant.work_group.width * partial_bytes}}});
  reserve_measurements(dispatch, 16 * sizeof(float) + partials * partial_bytes);
}

} // namespace

void add_bounds(const Dispatch& dispatch, double tolerance) {
  const Depth depth = dispatch.pass.source().format.depth;
  const double levels = tolerance * white_level(depth) / 255;
  add_walk(dispatch,
           walking_program(dispatch, false)
               .reads({dispatch.submission[dispatch.other].storage}, "corner"),
           "bounds",
           {{"corner", dispatch.other},
            {"tolerance", argument::value(static_cast<float>(
                              depth == Depth::f32 ? levels : std::floor(levels)))}});
  reserve_measurements(dispatch, 4 * sizeof(std::int32_t));
}

void add_measuring(const Dispatch& dispatch, Measure measure, bool sums) {
  if (measure == Measure::histogram) {
    add_histogram(dispatch);
  } else if (measure == Measure::range) {
    add_range(dispatch, sums);
  }
}

} // namespace texel
