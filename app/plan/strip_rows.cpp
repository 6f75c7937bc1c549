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

/// Rows of about `target_bytes`, unless a wide halo needs more, with the halo on each side.
OwnRows own_rows(const Dispatch& dispatch, int target_bytes, Size halo) {
  const int margin = halo.width;
  const Step& step = dispatch.step();
  const Storage storage = dispatch.source_storage();
  const int channels = step.maths.ranks ? storage.channels : dispatch.pass.source().format.channels;
  const int sample_size =
      static_cast<int>(step.maths.ranks ? storage.sample_size() : sizeof(float));
  const int interleaved = step.maths.ranks || is_flat(dispatch) ? storage.step() : 1;
  const Size tile = even_tiles(
      dispatch, std::max(target_bytes / (channels * sample_size), 8 * margin), 16 * halo.height);
  // A vector may be read or written just past the end of a row.
  const int plane = round_up((tile.width + 2 * margin + span) * interleaved, 64) + 128;
  return {tile,
          step.maths.ranks ? "schedules/strip/stored_rows.cl" : "schedules/strip/float_rows.cl",
          plane, std::size_t{1} * plane * (channels / interleaved) * sample_size};
}

/// As many as share their loads without running out of registers.
int rows_at_once(const Step& step, int radius) {
  if (step.maths.ranks) {
    return radius <= 3 ? 4 : 1;
  }
  return radius <= 1 && !step.maths.mixes_channels ? 2 : 1;
}

} // namespace

void add_stencil(const Dispatch& dispatch, Size radius) {
  const int margin = round_up(radius.width, span);
  const int at_once = rows_at_once(dispatch.step(), std::max(radius.width, radius.height));
  const OwnRows rows =
      own_rows(dispatch, radius.height <= 1 ? 16384 : 8192, {margin, radius.height});
  ProgramText program = begin_program(dispatch);
  program.define("ROWS", at_once).add(rows.file).add("schedules/strip/stencil_access.cl");
  add_stencil_maths(program, dispatch.step());
  Launch& launch = begin_launch(dispatch, program.add("schedules/strip/stencil.cl"));
  add_workers(
      launch, dispatch.device, rows.tile, span_bytes(dispatch),
      {{"ring", (2 * radius.height + at_once) * rows.bytes}, {"results", at_once * rows.bytes}});
  append(launch, {shift_of(dispatch.section),
                  {"margin", argument::value(margin)},
                  {"plane", argument::value(rows.plane)}});
}

void add_counted_median(const Dispatch& dispatch, int radius) {
  const OwnRows rows = own_rows(dispatch, 1024, {radius, radius});
  const std::size_t counts =
      (rows.tile.width + 2 * radius) * dispatch.source_storage().pixel_size() * 256;
  Launch& launch = begin_launch(
      dispatch, begin_program(dispatch).add(rows.file).add("schedules/strip/median_counts.cl"));
  add_workers(launch, dispatch.device, rows.tile, 0,
              {{"steps", 512},
               {"entering", rows.bytes},
               {"leaving", rows.bytes},
               {"result", rows.bytes},
               {"counts", counts}});
  append(launch, {shift_of(dispatch.section),
                  {"radius", argument::value(radius)},
                  {"plane", argument::value(rows.plane)}});
}

void add_slide(const Dispatch& dispatch, int radius) {
  const OwnRows rows = own_rows(dispatch, 16384, {radius, radius});
  const double weight = dispatch.step().as<family::Slide>().weight;
  ProgramText program = begin_program(dispatch);
  add_line_maths(program.add(rows.file), dispatch.step(), true);
  Launch& launch = begin_launch(dispatch, program.add("schedules/strip/slide.cl"));
  add_workers(launch, dispatch.device, rows.tile, span_bytes(dispatch),
              {{"block", (2 * radius + 1) * rows.bytes},
               {"start_of_block", rows.bytes},
               {"runs", rows.bytes},
               {"result", rows.bytes}});
  append(launch, {shift_of(dispatch.section),
                  {"radius", argument::value(radius)},
                  {"phase", argument::value(dispatch.section.result.y)},
                  {"plane", argument::value(rows.plane)},
                  {"factor", argument::value(static_cast<float>(weight * weight))}});
}

} // namespace texel::strips
