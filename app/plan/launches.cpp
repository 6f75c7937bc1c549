// The pieces of a launch that every schedule builds in the same way.

#include "plan/launches.hpp"

#include "plan/median.hpp"

#include <algorithm>
#include <cmath>

namespace texel {

using argument::value;

Launch& begin_launch(const Dispatch& dispatch, const ProgramText& program) {
  Submission& submission = dispatch.submission;
  const Surface& target = submission[dispatch.target];
  const Size group = dispatch.variant.work_group;
  return submission.launches.emplace_back(
      Launch{.label = dispatch.pass.label(),
             .variant = dispatch.variant,
             .program = program.text(),
             .arguments = {{"source", dispatch.source},
                           {"target", dispatch.target},
                           {"parameters", argument::constants(parameters_of(dispatch.pass))},
                           {"measured", argument::Measurements{}}},
             .range = {round_up(target.size.width, group.width),
                       round_up(target.size.height, group.height)},
             .bytes = submission[dispatch.source].bytes() + target.bytes(),
             .has_users_code = dispatch.step().users_kernel() != nullptr});
}

void append(Launch& launch, std::initializer_list<Argument> arguments) {
  launch.arguments.insert(launch.arguments.end(), arguments);
}

void bound_duration(Launch& launch, const Device& device, double taps) {
  // A tenth of a second on the slowest compute units, Intel's: 8 lanes at 1 GHz, 20 cycles a tap.
  constexpr double taps_per_unit = 0.1 * 8 * 1e9 / 20;
  if (!device.is_gpu) {
    return;
  }
  const Size group = launch.variant.work_group;
  const double units = device.compute_units;
  // Fewer groups than units would take no less time.
  const double groups = std::max(units, taps_per_unit * units / (taps * group.pixels()));
  const int across = launch.range.width / group.width;
  if (groups < across) {
    launch.slice = {static_cast<int>(groups) * group.width, group.height};
  } else if (groups / across * group.height < launch.range.height) {
    launch.slice = {launch.range.width, static_cast<int>(groups / across) * group.height};
  }
}

int add_rooms(Launch& launch, const std::vector<Partition>& partitions,
              const std::function<int(std::size_t)>& count) {
  // The gap stops one core's prefetcher from taking lines that the next core is writing.
  constexpr std::size_t gap_bytes = 4096;
  std::array<std::size_t, 16> offsets{};
  std::size_t used = 0;
  for (const auto& [index, partition] : std::views::enumerate(partitions)) {
    launch.program.insert(0, fmt::format("#define AT_{} s{:x}\n", partition.name, index));
    offsets.at(index) = scratch_header_bytes + used;
    used += in_multiples(partition.bytes, cache_line_bytes);
  }
  const std::size_t room_bytes = in_multiples(used, 256) + gap_bytes;
  const int rooms = count(room_bytes);
  append(launch, {{"scratch", argument::Scratch{scratch_header_bytes + rooms * room_bytes}},
                  {"room_bytes", value(room_bytes)},
                  {"offsets", argument::Value{argument::bytes_of<std::size_t>(offsets)}}});
  return rooms;
}

void add_workers(Launch& launch, const Device& device, Size tile, std::size_t patch_bytes,
                 std::vector<Partition> partitions) {
  // The largest radii take tens of megabytes for each worker, and some processors have hundreds.
  const std::size_t most_bytes = std::min(std::size_t{1} << 30, device.global_memory_bytes / 4);
  constexpr std::size_t widest_span_bytes = 256;
  partitions.insert(partitions.begin(), {{"span", widest_span_bytes},
                                         {"patch", in_multiples(patch_bytes, widest_span_bytes)}});
  launch.range = {add_rooms(launch, partitions,
                            [&](std::size_t each) {
                              return std::clamp<std::size_t>(most_bytes / each, 1,
                                                             device.compute_units);
                            }),
                  1};
  append(launch, {{"tile_size", value(tile.width, tile.height)}});
}

SurfaceId surface_between(const Dispatch& dispatch, const Surface& surface) {
  Submission& submission = dispatch.submission;
  const auto found = std::ranges::find_if(submission.between, [&](SurfaceId earlier) {
    return submission[earlier] == surface && earlier.index != dispatch.source.index &&
           earlier.index != dispatch.target.index;
  });
  return found != submission.between.end()
             ? *found
             : submission.between.emplace_back(submission.add_surface(surface));
}

SurfaceId floats_between(const Dispatch& dispatch, Size size) {
  Surface surface{dispatch.source_storage(), size};
  surface.storage.sample = Storage::Sample::f32;
  return surface_between(dispatch, surface);
}

std::vector<int> first_taps(const Dispatch& dispatch, int axis) {
  const auto& [source, result] = dispatch.section;
  const int start = axis == 0 ? result.x : result.y;
  const auto* remap = dispatch.step().get_if<family::Remap>();
  const int origin = (axis == 0) != (remap != nullptr && remap->transposes) ? source.x : source.y;
  std::vector<int> first(axis == 0 ? result.width : result.height);
  for (std::size_t i = 0; i < first.size(); ++i) {
    first[i] = dispatch.pass.taps(axis).first[start + i] - origin;
  }
  return first;
}

Argument shift_of(const Section& section) {
  return {"shift", value(section.result.x - section.source.x, section.result.y - section.source.y)};
}

argument::Value levels_of(Colour colour, Format format) {
  const auto level = [&format](double part) {
    const double exact = part * white_level(format.depth);
    return static_cast<float>(format.depth == Depth::f32 ? exact : std::round(exact));
  };
  const auto [red, green, blue, alpha] = colour;
  return value(level(format.bgr ? blue : red), level(green), level(format.bgr ? red : blue),
               level(alpha));
}

bool uses_original(const Step& step) { return !step.maths.ranks && !step.maths.kernel.empty(); }

void add_line_maths(ProgramText& program, const Step& step, bool is_last_axis) {
  const std::string own = "ops/" + step.maths.kernel + ".cl";
  program.add(step.maths.ranks ? own : "ops/sum.cl");
  if (is_last_axis && uses_original(step)) {
    program.define("USES_ORIGINAL", "").add(own);
  }
}

ProgramText& add_remap_maths(ProgramText& program, const Step& step) {
  return program.flag("FOLLOWS_DETAIL", step.measure() == Measure::detail)
      .add("schedules/window.cl");
}

void add_stencil_maths(ProgramText& program, const Step& step) {
  const auto [across, down] = step.as<family::Stencil>().radius;
  program.define("RADIUS_X", across).define("RADIUS_Y", down);
  program.define("STENCIL_UNROLL", (2 * across + 1) * (2 * down + 1) <= 25 ? 25 : 1);
  if (is_large_median(step)) {
    program.add("ranks/keys.cl");
  }
  program.add("ops/" + step.maths.kernel + ".cl");
}

ProgramText& add_layer_reader(ProgramText& program, const Dispatch& dispatch) {
  const Format format = dispatch.step().layer->format;
  program.fetches({dispatch.submission[dispatch.other].storage, false, format.depth},
                  Sampling::manual, "layer");
  return program.flag("LAYER_BLUE_FIRST", format.bgr).add("storage/layer.cl");
}

ProgramText& add_blend_maths(ProgramText& program, const Dispatch& dispatch) {
  add_layer_reader(program, dispatch)
      .flag("BLENDS_IN_LIGHT", dispatch.step().as<family::Blend>().linear.has_value());
  return program.add("ops/" + dispatch.step().maths.kernel + ".cl").add("schedules/blending.cl");
}

void append_layer(Launch& launch, const Dispatch& dispatch) {
  const Rect held = dispatch.step().layer_area(dispatch.section.result);
  const Rect place = dispatch.step().layer->place;
  const Rect result = dispatch.section.result;
  append(launch,
         {{"layer", dispatch.other},
          {"layer_shift", value(result.x - held.x - place.x, result.y - held.y - place.y)}});
  launch.bytes += dispatch.submission[dispatch.other].bytes();
}

double taps_per_pixel(const family::Stencil& stencil, const Step& step) {
  // Nothing says how far such a kernel reads, so it counts as a wide one.
  constexpr int unbounded_taps = 1000;
  // A median that is too wide to sort reads its neighbours once for each bit of a sample.
  const int rounds =
      is_large_median(step) ? 8 * static_cast<int>(sample_bytes(step.result.format.depth)) : 1;
  const auto [across, down] = stencil.radius;
  return across == family::Stencil::unbounded ? unbounded_taps
                                              : rounds * (2.0 * across + 1) * (2 * down + 1);
}

} // namespace texel
