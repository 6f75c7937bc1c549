// One launch over the image, and mostly a small one that joins what it found.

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
ProgramText walking_program(const Dispatch& dispatch, bool mixes_channels, bool is_flat = false,
                            bool weighted = false) {
  const bool in_spans = dispatch.variant.schedule == Schedule::strip;
  Pass reading = copying_pass({{1, 1}, dispatch.pass.source().format});
  reading.step.maths.mixes_channels = mixes_channels;
  reading.step.weighted = weighted;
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

Launch& add_joining(const Dispatch& dispatch, const std::string& name, int groups, int items,
                    ProgramText program = {}) {
  Variant variant = dispatch.variant;
  variant.work_group = {items, 1};
  return dispatch.submission.launches.emplace_back(
      Launch{.label = name,
             .variant = variant,
             .program = program.add("measure/" + name + ".cl").text(),
             .arguments = {{"measured", argument::Measurements{}}},
             .range = {groups * variant.work_group.width, 1}});
}

void reserve_measurements(const Dispatch& dispatch, std::size_t bytes) {
  dispatch.submission.measurements_bytes = std::max(dispatch.submission.measurements_bytes, bytes);
}

void check_countable(const Dispatch& dispatch, Size size) {
  if (size.pixels() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error(fmt::format("--{} takes images of fewer than 2^32 pixels",
                            dispatch.pass.measuring_step().label));
  }
}

ProgramText counting_program(const Dispatch& dispatch, int histograms, int bins,
                             bool counts_locally) {
  ProgramText program = walking_program(dispatch, true);
  program.define("HISTOGRAMS", histograms)
      .define("COUNTED_BINS", bins)
      .define("TURNS", histogram_turns(dispatch));
  program.flag("COUNTS_LOCALLY", counts_locally && bins == bins_of(Depth::u8));
  return program.add("measure/bins.cl").add("measure/counting.cl");
}

/// Counts the levels of each colour, or 256 of the grey, and starts the launch that reads them.
Launch& add_histograms(const Dispatch& dispatch, bool of_grey, const std::string& reader,
                       int groups, int items) {
  const Shape shape = dispatch.pass.source();
  check_countable(dispatch, shape.size);
  const int bins = bins_of(of_grey ? Depth::u8 : shape.format.depth);
  const int histograms = of_grey ? 1 : shape.format.colours();
  const int copies = dispatch.variant.schedule == Schedule::strip
                         ? dispatch.device.compute_units * histogram_turns(dispatch)
                         : 1;
  add_walk(
      dispatch,
      counting_program(dispatch, histograms, bins, dispatch.variant.schedule != Schedule::strip)
          .flag("OF_GREY", of_grey),
      "histogram", {{"copies", argument::value(copies)}});
  reserve_measurements(dispatch, sizeof(float) * (1 + copies) * histograms * bins);
  Launch& launch = add_joining(dispatch, reader, groups, items,
                               ProgramText().add("common/macros.cl").add("measure/counts.cl"));
  append(launch, {{"histograms", argument::value(histograms)},
                  {"bin_count", argument::value(bins)},
                  {"copies", argument::value(copies)}});
  return launch;
}

void add_equalising_tables(const Dispatch& dispatch) {
  const int items = joining_items(dispatch.device);
  append(
      add_histograms(dispatch, false, "cumulate", dispatch.pass.source().format.colours(), items),
      {{"sums", argument::LocalMemory{(items + 1) * sizeof(std::uint32_t)}}});
}

void add_percentiles(const Dispatch& dispatch) {
  const auto [size, format] = dispatch.pass.source();
  // The percentage was a decimal number before it became a float, which may have lowered it.
  const double share = dispatch.pass.measuring_step().maths.parameters.front() / 100.0 * (1 + 1e-7);
  const auto ignored =
      static_cast<std::int64_t>(share * static_cast<double>(size.pixels() * format.colours()));
  append(add_histograms(dispatch, false, "percentiles", 1, 1),
         {{"ignored", argument::value(ignored)},
          {"bin_width", argument::value(static_cast<float>(white_level(format.depth) /
                                                           (bins_of(format.depth) - 1)))}});
}

void add_cell_histograms(const Dispatch& dispatch) {
  const auto& cells = std::get<family::Lookup::Cells>(dispatch.step().as<family::Lookup>().tables);
  check_countable(dispatch, cells.size);
  const auto [size, format] = dispatch.pass.source();
  const int bins = bins_of(format.depth);
  const std::size_t entries = std::size_t{1} * cells.count * cells.count * bins;
  const std::size_t table_words = entries * (format.depth == Depth::u8 ? 1 : 2);
  const Argument counts_at{"counts_at", argument::value(table_words)};
  const Argument count{"cells", argument::value(cells.count)};
  const Rect piece = dispatch.section.source;
  add_walk(dispatch, counting_program(dispatch, 1, bins, true), "cell_histograms",
           {counts_at,
            count,
            {"cell_size", argument::value(cells.size.width, cells.size.height)},
            {"whole", argument::value(piece.x, piece.y, size.width, size.height)}});
  reserve_measurements(dispatch, sizeof(float) * (table_words + entries));

  const auto area = static_cast<double>(cells.size.pixels());
  const double limit =
      cells.clip > 0 ? std::clamp(std::floor(cells.clip * area / bins), 1.0, area) : area;
  append(add_joining(dispatch, "cell_tables", cells.count * cells.count, 1,
                     ProgramText().define("BINS", bins)),
         {counts_at,
          count,
          {"area", argument::value(static_cast<std::uint32_t>(area))},
          {"limit", argument::value(static_cast<std::uint32_t>(limit))}});
}

void add_detail(const Dispatch& dispatch) {
  const auto [size, format] = dispatch.pass.source();
  const Size slack = dispatch.step().as<family::Remap>().slack;
  const bool is_down = slack.height > 0;
  const int length = is_down ? size.height : size.width;
  const Rect piece = dispatch.section.source;
  add_walk(dispatch, walking_program(dispatch, false, false, format.has_alpha()), "detail",
           {{"is_down", argument::value(is_down ? 1 : 0)},
            {"start", argument::value(is_down ? piece.y : piece.x)}});
  reserve_measurements(dispatch, sizeof(float) * (2 + length));
  append(add_joining(dispatch, "best_window", 1, 1),
         {{"is_down", argument::value(is_down ? 1 : 0)},
          {"side", argument::value(length)},
          {"slack", argument::value(slack.width + slack.height)}});
}

void add_range(const Dispatch& dispatch, bool sums) {
  constexpr std::size_t partial_bytes = 12 * sizeof(float);
  // One range for all colours does not care which is which.
  const bool is_flat = !sums && dispatch.source_storage().step() == 3;
  const int partials =
      add_walk(dispatch, walking_program(dispatch, false, is_flat).flag("SUMS", sums), "range",
               {}) *
      (dispatch.variant.schedule == Schedule::strip ? 16 : 1);
  Launch& reduce = add_joining(dispatch, "reduce", 1, joining_items(dispatch.device));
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
  switch (measure) {
  case Measure::nothing:
    break;
  case Measure::histogram:
    add_equalising_tables(dispatch);
    break;
  case Measure::range:
    add_range(dispatch, sums);
    break;
  case Measure::percentiles:
    add_percentiles(dispatch);
    break;
  case Measure::otsu_level:
    add_histograms(dispatch, true, "otsu_level", 1, 1);
    break;
  case Measure::cell_histograms:
    add_cell_histograms(dispatch);
    break;
  case Measure::detail:
    add_detail(dispatch);
    break;
  }
}

} // namespace texel
