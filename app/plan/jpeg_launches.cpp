#include "plan/jpeg_launches.hpp"

#include "plan/jpeg_tables.hpp"
#include "plan/launches.hpp"

#include <algorithm>

namespace texel::jpeg {
namespace {

using argument::value;

/// A wrong guess seldom outlasts this.
constexpr std::uint32_t run_up_bits = 8 * 768;
/// The pixels that `colour` makes at once.
constexpr int colour_span = 32;

/// A CPU has a worker on each core, which interleaves a few long stretches. A GPU has thousands,
/// each with one short stretch.
struct Sharing {
  explicit Sharing(const Device& device)
      : is_for_cpu(prefers_strips(device)), units(device.compute_units),
        most_items(is_for_cpu ? 1
                              : std::min<int>(device.largest_work_group,
                                              device.largest_work_group_sides.width)) {}

  int streams() const { return is_for_cpu ? 3 : 1; }
  int round_steps() const { return is_for_cpu ? 256 : 8; }
  int group(int wanted) const { return std::min(wanted, most_items); }

  /// Each of a CPU's streams gets dozens, so that they all end at about the same time.
  std::size_t stretch_bytes(std::size_t bytes) const {
    return is_for_cpu ? std::clamp<std::size_t>(bytes / units / streams() / 32, 4 << 10, 16 << 10)
                      : 256;
  }

  int workers(int stretches) const {
    return is_for_cpu ? std::min(units, divide_up(stretches, streams()))
                      : round_up(std::min(stretches, 128 * units), group(32));
  }

  bool is_for_cpu;
  int units;
  int most_items;
};

std::string joined_program(const Sharing& sharing) {
  ProgramText program;
  program.define("FIRST_BITS", first_bits).define("SECOND_BITS", second_bits);
  program.define("STATES", state_count).define("FIRST_ENTRIES", first_level_entries);
  program.define("DC_BITS", dc_bits).define("FIRST_ROOM", scratch_header_bytes);
  program.define("BLOCK_BYTES", block_bytes);
  program.define("STREAMS", sharing.streams()).define("ROUND_STEPS", sharing.round_steps());
  program.define(sharing.is_for_cpu ? "ON_CPU" : "STANDARD_C", "");
  program.add("common/macros.cl").add("common/builtins.cl").add("schedules/scratch.cl");
  program.add("storage/pairs.cl");
  for (const char* name : {"huffman", "count", "idct", "decode", "colour"}) {
    program.add(fmt::format("jpeg/{}.cl", name));
  }
  return program.text();
}

/// Every file needs it several times, and it has only two forms.
const std::string& program_for(const Sharing& sharing) {
  if (sharing.is_for_cpu) {
    static const std::string for_cpu = joined_program(sharing);
    return for_cpu;
  }
  static const std::string for_gpu = joined_program(sharing);
  return for_gpu;
}

Surface bytes_surface(Size size) { return {{.channels = 1}, size}; }

Surface stretches_surface(std::size_t count) {
  return bytes_surface({static_cast<int>(count * sizeof(Stretch)), 1});
}

Argument add_input(Submission& submission, std::string_view name, const Surface& surface) {
  return {name, submission.inputs.emplace_back(submission.add_surface(surface))};
}

Argument add_output(Submission& submission, std::string_view name, const Surface& surface) {
  return {name, submission.output.emplace(submission.add_surface(surface))};
}

std::vector<Argument> add_scan(Submission& submission, const ScanInputs& inputs) {
  return {add_input(submission, "data", bytes_surface(inputs.data)),
          add_input(submission, "tables", bytes_surface(inputs.tables))};
}

std::vector<Argument> add_planes(Submission& submission, const JpegScan& scan, int mcu_rows) {
  const std::vector<Surface> planes = planes_for(scan, mcu_rows);
  return {add_input(submission, "luma", planes.front()),
          add_input(submission, "blue", planes.back()),
          add_input(submission, "red", planes.back())};
}

Launch& add_launch(Submission& submission, const Sharing& sharing, std::string_view kernel,
                   std::vector<Argument> arguments, Size group, Size range) {
  return submission.launches.emplace_back(
      Launch{.label = fmt::format("JPEG {}", kernel),
             .variant = {Layout::buffer, Sampling::manual,
                         sharing.is_for_cpu ? Schedule::strip : Schedule::tile, group},
             .program = program_for(sharing),
             .kernel = kernel,
             .arguments = std::move(arguments),
             .range = range});
}

/// Its arguments end with the count of stretches, and the scratch memory from which they are drawn.
Launch& add_drawing_launch(Submission& submission, const Sharing& sharing, std::string_view kernel,
                           std::vector<Argument> arguments, int stretches, std::size_t room_bytes) {
  const int workers = sharing.workers(stretches);
  Launch& launch = add_launch(submission, sharing, kernel, std::move(arguments),
                              {sharing.group(32), 1}, {workers, 1});
  append(launch, {{"total", value(stretches)},
                  {"scratch", argument::Scratch{scratch_header_bytes + workers * room_bytes}},
                  {"room_bytes", value(room_bytes)}});
  return launch;
}

} // namespace

int stretches_at_once(const Device& device) {
  const Sharing sharing(device);
  return sharing.is_for_cpu ? sharing.units * sharing.streams() : 1;
}

void cut_stretches(std::vector<Stretch>& stretches, std::uint32_t start, std::uint32_t end,
                   bool starts_interval, std::size_t bytes, const Device& device) {
  const std::uint64_t length = end - start;
  const std::uint64_t most_bits = 8 * Sharing(device).stretch_bytes(bytes);
  const std::uint64_t count = (length + most_bits - 1) / most_bits;
  const int head = starts_interval ? static_cast<int>(stretches.size()) : -1;
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto offset = static_cast<std::uint32_t>(length * i / count);
    stretches.push_back({.start = start + offset,
                         .end = start + static_cast<std::uint32_t>(length * (i + 1) / count),
                         .run_up = start + offset - std::min(offset, run_up_bits),
                         .head = head});
  }
}

Submission plan_counting(const ScanInputs& inputs, std::size_t bytes,
                         const std::array<std::int32_t, 4>& carried, const Device& device) {
  const Sharing sharing(device);
  const auto total = static_cast<int>(inputs.stretches);
  Submission made;
  std::vector<Argument> arguments = add_scan(made, inputs);
  const Argument planned = add_input(made, "planned", stretches_surface(total));
  arguments.push_back(add_output(made, "stretches", stretches_surface(total)));

  std::vector<Argument> counting = arguments;
  counting.push_back(planned);
  add_drawing_launch(made, sharing, "count", counting, total, 0).bytes = bytes;

  // One of a GPU's work-items mends about this much in a tenth of a second.
  constexpr std::size_t most_mended_bytes = 256 << 10;
  const int items = sharing.group(256);
  const auto rounds =
      static_cast<int>(std::clamp<std::size_t>(most_mended_bytes * items / bytes, 1, items));
  append(add_launch(made, sharing, "link", arguments, {items, 1}, {items, 1}),
         {{"total", value(total)},
          {"rounds", value(rounds)},
          {"carried", value(carried[0], carried[1], carried[2], carried[3])},
          {"sums", argument::LocalMemory{items * sizeof carried}}});
  return made;
}

std::vector<Surface> planes_for(const JpegScan& scan, int mcu_rows) {
  const int width = round_up(scan.mcus().width * scan.mcu_pixels().width, colour_span);
  std::vector<Surface> planes;
  for (std::size_t c = 0; c < scan.components.size(); ++c) {
    const Size step = scan.step(c);
    // Interpolation reads one sample past the last.
    planes.push_back(bytes_surface({width / step.width + (step.width > 1 ? 16 : 0),
                                    mcu_rows * scan.mcu_pixels().height / step.height}));
  }
  return planes;
}

Submission plan_decoding(const JpegScan& scan, const ScanInputs& inputs, int mcu_rows,
                         Range stretches, Range mcus, const Device& device) {
  const Sharing sharing(device);
  const int total = stretches.end - stretches.first;
  const Size luma = scan.components.front().blocks;
  const Size chroma = scan.components.back().blocks;
  const int blocks = scan.mcu_blocks();

  Submission made;
  std::vector<Argument> arguments = add_scan(made, inputs);
  arguments.push_back(add_input(made, "stretches", stretches_surface(inputs.stretches)));
  arguments.append_range(add_planes(made, scan, mcu_rows));
  arguments.insert(arguments.end(), {{"first_stretch", value(stretches.first)},
                                     {"wanted", value(mcus.first, mcus.end)},
                                     {"mcu_sides", value(8 * luma.width, 8 * luma.height,
                                                         8 * chroma.width, 8 * chroma.height)},
                                     {"mcus", value(scan.mcus().width, mcu_rows, blocks, 0)}});
  add_drawing_launch(made, sharing, "decode", arguments, total,
                     block_bytes * sharing.streams() * (sharing.round_steps() + 1))
      .bytes = std::size_t{64} * blocks * (mcus.end - mcus.first);
  return made;
}

Submission plan_colouring(const JpegScan& scan, int mcu_rows, Range rows, const Device& device) {
  const Sharing sharing(device);
  const auto channels = static_cast<int>(scan.components.size());
  const Surface target{{.channels = channels}, {scan.size.width, rows.end - rows.first}};
  const Size step = scan.step(channels - 1);

  Submission made;
  std::vector<Argument> arguments = add_planes(made, scan, mcu_rows);
  arguments.insert(
      arguments.end(),
      {add_output(made, "target", target),
       {"top", value(rows.first)},
       {"chroma_step", channels == 1 ? value(0, 0) : value(step.width, step.height)},
       {"last", value((scan.size.width - 1) / step.width, (scan.size.height - 1) / step.height)}});
  const Size group = sharing.is_for_cpu ? Size{1, 1} : plain_work_group(device);
  const int across = sharing.is_for_cpu ? 1 : divide_up(scan.size.width, colour_span);
  add_launch(made, sharing, "colour", arguments, group,
             {round_up(across, group.width), round_up(target.size.height, group.height)})
      .bytes = target.bytes() + target.size.pixels() +
               2 * (channels / 3) * target.size.pixels() / step.pixels();
  return made;
}

} // namespace texel::jpeg
