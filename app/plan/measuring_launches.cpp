// Histograms and ranges: one launch over the image, and a small one that joins what it found.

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

int histogram_turns(const PassPlacement& placement) {
  return placement.variant.schedule == Schedule::strip &&
                 placement.pass.source.format.depth == Depth::u8
             ? 4
             : 1;
}

Launch walking_launch(const Job& job, const PassPlacement& placement, std::string_view name,
                      bool sums) {
  const bool in_spans = placement.variant.schedule == Schedule::strip;
  Pass reading = copying_pass({{1, 1}, placement.pass.source.format});
  reading.step.mixes_channels = name == "histogram";
  ProgramText program(reading, in_spans ? Lanes::span : Lanes::pixel);
  program.flag("SUMS", sums)
      .define("TURNS", histogram_turns(placement))
      .reads({job[placement.source].storage});
  if (in_spans) {
    // One range for all colours does not care which is which.
    program.flag("FLAT", name == "range" && !sums && job[placement.source].storage.step() == 3)
        .add("schedules/strip/workers.cl");
  }
  program.add("measure/walk.cl").add(fmt::format("measure/{}.cl", name));

  Launch launch{.label = std::string(name),
                .variant = placement.variant,
                .program = program.text(),
                .arguments = {placement.source, argument::Findings{}},
                .bytes = job[placement.source].bytes(),
                .starts_measuring = true};
  const int items = in_spans ? 1 : joining_items(placement.device);
  launch.variant.work_group = {items, 1};
  launch.range = {items * placement.device.compute_units * (in_spans ? 1 : 2), 1};
  return launch;
}

void add_walk(Job& job, Launch launch, const Device& device) {
  if (launch.variant.schedule == Schedule::strip) {
    add_workers(launch, device, 256, 0, {});
  }
  job.launches.push_back(std::move(launch));
}

Launch joining_launch(const PassPlacement& placement, std::string_view name, int groups) {
  const int items = joining_items(placement.device);
  Launch launch{.label = std::string(name),
                .variant = placement.variant,
                .program = ProgramText().add(fmt::format("measure/{}.cl", name)).text(),
                .arguments = {argument::Findings{}},
                .range = {groups * items, 1}};
  launch.variant.work_group = {items, 1};
  return launch;
}

void add_histogram(Job& job, const PassPlacement& placement) {
  const Shape shape = placement.pass.source;
  if (shape.size.pixels() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("--equalize takes images of fewer than 2^32 pixels");
  }
  const int bins = bins_of(shape.format.depth);
  const int colours = shape.format.colours();
  const int copies = placement.variant.schedule == Schedule::strip
                         ? placement.device.compute_units * histogram_turns(placement)
                         : 1;
  Launch count = walking_launch(job, placement, "histogram", false);
  append(count, {argument::value(copies)});
  add_walk(job, std::move(count), placement.device);

  Launch scan = joining_launch(placement, "cumulate", colours);
  append(scan,
         {argument::value(bins), argument::value(copies),
          argument::LocalMemory{(scan.variant.work_group.width + 1) * sizeof(std::uint32_t)}});
  job.launches.push_back(std::move(scan));
  job.findings_bytes = std::max(job.findings_bytes, sizeof(float) * (1 + copies) * colours * bins);
}

void add_range(Job& job, const PassPlacement& placement, bool sums) {
  constexpr std::size_t partial_bytes = 12 * sizeof(float);
  Launch walk = walking_launch(job, placement, "range", sums);
  const int partials = walk.range.width * (placement.variant.schedule == Schedule::strip ? 16 : 1);
  add_walk(job, std::move(walk), placement.device);

  Launch reduce = joining_launch(placement, "reduce", 1);
  append(reduce, {argument::value(partials),
                  argument::LocalMemory{reduce.variant.work_group.width * partial_bytes}});
  job.launches.push_back(std::move(reduce));
  job.findings_bytes = std::max(job.findings_bytes, 16 * sizeof(float) + partials * partial_bytes);
}

} // namespace

void add_measuring(Job& job, const PassPlacement& placement, Measure measure, bool sums) {
  if (measure == Measure::histogram) {
    add_histogram(job, placement);
  } else if (measure == Measure::range) {
    add_range(job, placement, sums);
  }
}

} // namespace texel
