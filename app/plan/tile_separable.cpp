// Separable filters in the tile schedule.

#include "plan/tiles.hpp"

#include <algorithm>

namespace texel::tiles {
namespace {

/// One plain sum of more would drift past a 16-bit level.
constexpr int most_taps_in_one_launch = 256;
/// Shared filters up to this length are unrolled, in a program of their own.
constexpr int most_unrolled_taps = 7;

/// What each four neighbouring results along an axis read, as AXIS in separable.cl describes it.
struct QuadTaps {
  std::vector<std::array<int, 2>> spans;
  std::vector<float> weights;
  std::array<int, 2> strides{};

  int end(std::size_t index) const { return spans[index][0] + spans[index][1]; }
};

QuadTaps quad_taps(const Dispatch& dispatch, int axis) {
  const Taps& taps = dispatch.pass.taps(axis);
  const std::vector<int> first = first_taps(dispatch, axis);
  const int start = axis == 0 ? dispatch.section.result.x : dispatch.section.result.y;
  const int pixels = static_cast<int>(first.size());
  const bool shared = taps.stride == 0;
  QuadTaps made;
  int most_steps = 0;
  for (int i = 0; i < pixels; i += quad) {
    const int last = std::min(i + quad, pixels) - 1;
    const int steps = taps.count[start + last] + (shared ? quad - 1 : first[last] - first[i]);
    made.spans.push_back({first[i], steps});
    most_steps = std::max(most_steps, steps);
  }
  // Step by step, so that neighbouring work-items read neighbouring weights.
  const int quads = shared ? 1 : divide_up(pixels, quad);
  made.strides = {shared ? 0 : 1, quads};
  made.weights.resize(std::size_t{quad} * quads * most_steps);
  for (int i = 0; i < (shared ? quad : pixels); ++i) {
    const std::size_t skipped = shared ? i : first[i] - first[i - i % quad];
    for (int k = 0; k < taps.count[shared ? 0 : start + i]; ++k) {
      made.weights[(skipped + k) * quads * quad + i] = taps.weights[(start + i) * taps.stride + k];
    }
  }
  return made;
}

/// As CELLS_OF in separable.cl lays them out.
std::size_t cell_bytes(const Pass& pass, int source_quads) {
  return (source_quads * quad + source_quads * quad / 8) * sizeof(float) * quad *
         pass.source().format.channels;
}

/// The quads of source that the widest tile reads.
int source_quads_of(const QuadTaps& across, int tile_quads) {
  int most = 0;
  for (std::size_t first = 0; first < across.spans.size(); first += tile_quads) {
    const int end = across.end(std::min(first + tile_quads, across.spans.size()) - 1);
    most = std::max(most, divide_up(end - (across.spans[first][0] & -quad), quad));
  }
  return most;
}

/// The widest tile that reads at most `source_quads`, and is not far more work than that.
int tile_quads_for(const QuadTaps& across, int source_quads) {
  int fitting = 1;
  for (int too_wide = 2 * source_quads + 1; fitting + 1 < too_wide;) {
    const int middle = (fitting + too_wide) / 2;
    (source_quads_of(across, middle) <= source_quads ? fitting : too_wide) = middle;
  }
  return fitting;
}

/// One axis of a wide slide, which runs down the source's columns whichever axis it is.
void add_slide_axis(const Dispatch& dispatch, int axis, bool in_floats) {
  constexpr int long_stretch = 64;
  constexpr int totals_per_stretch = 9;
  constexpr Size tile{32, 64};
  const Step& step = dispatch.step();
  const Surface source = dispatch.submission[dispatch.source];
  const Surface target = dispatch.submission[dispatch.target];
  const auto& slide = step.as<family::Slide>();
  const int taps = 2 * slide.radius + 1;
  const auto& [read, made] = dispatch.section;
  const int origin = axis == 0 ? read.x : read.y;
  const int shift = first_taps(dispatch, axis).front();
  // Stretches and quads lie where they would in the whole image, which fixes the order of
  // additions.
  const int phase = (axis == 0 ? made.x : made.y) % quad;
  const int top = ((origin + shift - phase) & -long_stretch) - origin;
  const int stretches = divide_up(shift + target.size.width + taps + quad - top, long_stretch);
  const SurfaceId totals = surface_between(
      dispatch,
      {{Storage::Kind::packed, Storage::Sample::f32, dispatch.pass.source().format.channels},
       {round_up(source.size.width, quad), stretches * totals_per_stretch}});
  const std::string label = dispatch.pass.label() + (axis == 0 ? " across" : " down");

  ProgramText program = begin_program(dispatch, {source.storage, in_floats && axis == 0});
  add_line_maths(program, step, false);
  program.add("schedules/tile/totals.cl");
  Launch totalling{
      .label = label + " totals",
      .variant = dispatch.variant,
      .program = ProgramText(program).add("schedules/tile/make_totals.cl").text(),
      .arguments = {{"source", dispatch.source}, {"totals", totals}, {"top", argument::value(top)}},
      .bytes = source.bytes() + dispatch.submission[totals].bytes()};
  const int items = static_cast<int>(dispatch.variant.work_group.pixels());
  cover(totalling, dispatch.device, {source.size.width, stretches * long_stretch},
        {quad * items, long_stretch}, 1);
  dispatch.submission.launches.push_back(std::move(totalling));

  program.define("TILE_WIDTH", tile.width).define("TILE_HEIGHT", tile.height);
  const bool reads_original = axis == 0 && uses_original(step);
  if (reads_original) {
    program.fetches({dispatch.submission[dispatch.other].storage}, Sampling::manual, "original");
    program.define("USES_ORIGINAL", "").add("ops/" + step.maths.kernel + ".cl");
  }
  program.writes({target.storage, in_floats && axis == 1}).add("schedules/tile/slide.cl");
  Launch& launch = begin_launch(dispatch, program);
  launch.label = label;
  append(launch, {{"totals", totals},
                  {"top", argument::value(top)},
                  {"shift", argument::value(shift)},
                  {"phase", argument::value(phase)},
                  {"taps", argument::value(taps)},
                  {"weight", argument::value(static_cast<float>(slide.weight))}});
  if (reads_original) {
    append(launch,
           {{"original", dispatch.other}, {"original_shift", shift_of(dispatch.section).value}});
  }
  cover(launch, dispatch.device, {target.size.width + phase, target.size.height}, tile, 12);
}

} // namespace

void add_separable(const Dispatch& dispatch, double per_result) {
  const Pass& pass = dispatch.pass;
  const Step& step = pass.step;
  const int taps_across = std::ranges::max(pass.taps(0).count);
  const int taps_down = std::ranges::max(pass.taps(1).count);
  const int room = static_cast<int>(2 * local_budget(dispatch.device) / cell_bytes(pass, 2));
  // Every section of an image must decide alike, so this asks nothing of the section.
  if (std::max(taps_across, taps_down) > most_taps_in_one_launch ||
      taps_across + quad * (per_result + 2) > quad * room * 0.75) {
    add_grid_launches(dispatch);
    return;
  }

  // Each work-item filters the same number of quads down, and the halo is a small part of them.
  const int items = static_cast<int>(dispatch.variant.work_group.pixels());
  const int wanted = round_up(taps_across + static_cast<int>(per_result) + quad, items);
  const QuadTaps across = quad_taps(dispatch, 0);
  const int tile_quads = tile_quads_for(across, std::min(room, wanted));
  const int source_quads = source_quads_of(across, tile_quads);

  const bool is_short = !step.is<family::Resample>() && taps_across <= most_unrolled_taps;
  ProgramText program = begin_program(dispatch, {dispatch.source_storage()});
  program.writes({dispatch.target_storage()}).define("TAPS", is_short ? taps_across : 0);
  add_line_maths(program, step, true);
  Launch& launch = begin_launch(dispatch, program.add("schedules/tile/separable.cl"));
  const QuadTaps down = quad_taps(dispatch, 1);
  append(launch, {{"across_spans", argument::constants(across.spans)},
                  {"across_weights", argument::constants(across.weights)},
                  {"across_strides", argument::value(across.strides[0], across.strides[1])},
                  {"down_spans", argument::constants(down.spans)},
                  {"down_weights", argument::constants(down.weights)},
                  {"down_strides", argument::value(down.strides[0], down.strides[1])},
                  {"tile_quads", argument::value(tile_quads)},
                  shift_of(dispatch.section),
                  {"cells", argument::LocalMemory{cell_bytes(pass, source_quads)}}});
  cover(launch, dispatch.device, dispatch.section.result.size(), {quad * tile_quads, quad},
        taps_across + 1.0 * taps_down * source_quads / tile_quads);
}

void add_wide_slide(const Dispatch& dispatch) {
  const Pass& pass = dispatch.pass;
  const Size turned{dispatch.section.result.height, dispatch.section.source.width};
  // A minimum is one of the source's own levels, and a sum is not.
  const bool in_floats = !pass.step.maths.ranks;
  const SurfaceId between = in_floats
                                ? floats_between(dispatch, turned)
                                : surface_between(dispatch, {dispatch.source_storage(), turned});
  Pass unfinished = pass;
  unfinished.finish.clear();
  unfinished.result = pass.source();
  add_slide_axis({dispatch.submission, unfinished, dispatch.section, dispatch.device,
                  dispatch.variant, dispatch.source, between},
                 1, in_floats);
  Dispatch second = dispatch;
  second.source = between;
  second.other = dispatch.source;
  add_slide_axis(second, 0, in_floats);
}

} // namespace texel::tiles
