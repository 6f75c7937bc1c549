// The strip kernels that walk down a tile with some of its rows in their own memory.

#include "plan/strips.hpp"

#include <algorithm>

namespace texel::strips {
namespace {

/// Rows as strip/float_rows.cl or strip/stored_rows.cl keeps them.
struct OwnRows {
  Size tile;
  const char* file;
  int plane;         ///< In samples.
  std::size_t bytes; ///< Of one row.
};

/// Rows of about `target_bytes`, unless a wide halo needs more, with `margin` pixels on each side.
OwnRows own_rows(const Job& job, const PassPlacement& placement, int target_bytes, int margin) {
  const Step& step = placement.pass.step;
  const Storage storage = job[placement.source].storage;
  const int channels = step.ranks ? storage.channels : placement.pass.source.format.channels;
  const int sample_size = static_cast<int>(step.ranks ? storage.sample_size() : sizeof(float));
  const int interleaved = step.ranks || is_flat(job, placement) ? storage.step() : 1;
  const Size tile =
      even_tiles(placement, std::max(target_bytes / (channels * sample_size), 8 * margin),
                 16 * step.radius.height);
  // A vector may be read or written just past the end of a row.
  const int plane = round_up((tile.width + 2 * margin + span) * interleaved, 64) + 128;
  return {tile, step.ranks ? "schedules/strip/stored_rows.cl" : "schedules/strip/float_rows.cl",
          plane, std::size_t{1} * plane * (channels / interleaved) * sample_size};
}

/// As many as share their loads without running out of registers.
int rows_at_once(const Step& step) {
  const int radius = std::max(step.radius.width, step.radius.height);
  if (step.ranks) {
    return radius <= 3 ? 4 : 1;
  }
  return radius <= 1 && !step.mixes_channels ? 2 : 1;
}

} // namespace

void add_window(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  const int margin = round_up(step.radius.width, span);
  const OwnRows rows = own_rows(job, placement, step.radius.height <= 1 ? 16384 : 8192, margin);
  ProgramText program = begin_program(job, placement);
  program.define("ROWS", rows_at_once(step)).add(rows.file).add("schedules/strip/window_access.cl");
  add_window_maths(program, step);
  Launch launch = begin_launch(job, placement, program.add("schedules/strip/window.cl"));
  add_workers(launch, placement.device, span_bytes(job, placement),
              2 * (step.radius.height + rows_at_once(step)) * rows.bytes, rows.tile);
  append(launch, {shift_of(placement.part), argument::value(margin), argument::value(rows.plane)});
  job.launches.push_back(std::move(launch));
}

void add_counted_median(Job& job, const PassPlacement& placement) {
  const int radius = placement.pass.step.radius.width;
  const OwnRows rows = own_rows(job, placement, 1024, radius);
  const std::size_t counts =
      (rows.tile.width + 2 * radius) * job[placement.source].storage.pixel_size() * 256;
  ProgramText program = begin_program(job, placement);
  program.add(rows.file).add("schedules/strip/median_counts.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, 512, 3 * rows.bytes + counts, rows.tile);
  append(launch, {shift_of(placement.part), argument::value(radius), argument::value(rows.plane)});
  job.launches.push_back(std::move(launch));
}

void add_slide(Job& job, const PassPlacement& placement) {
  const Step& step = placement.pass.step;
  const int radius = step.radius.width;
  const OwnRows rows = own_rows(job, placement, 16384, radius);
  ProgramText program = begin_program(job, placement);
  program.add(rows.file).add("ops/" + step.kernel + ".cl").add("schedules/strip/slide.cl");
  Launch launch = begin_launch(job, placement, program);
  add_workers(launch, placement.device, span_bytes(job, placement), (2 * radius + 4) * rows.bytes,
              rows.tile);
  append(launch, {shift_of(placement.part), argument::value(radius),
                  argument::value(placement.part.result.y), argument::value(rows.plane),
                  argument::value(static_cast<float>(step.weights[0] * step.weights[0]))});
  job.launches.push_back(std::move(launch));
}

} // namespace texel::strips
