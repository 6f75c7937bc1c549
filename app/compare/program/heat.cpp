#include "compare/program/heat.hpp"

#include "compare/contest.hpp"
#include "compare/measure.hpp"
#include "compare/program/range.hpp"
#include "compare/tables.hpp"
#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace texel::compare {
namespace {

/// A kernel that crashes in one work-group is not tried in the others.
std::string step_of(const KernelEntry& entry, const Device& device) {
  return fmt::format("{} {}", device.index, entry.identity.label);
}

std::string with_advice(const std::string& failure, const KernelEntry& entry,
                        const ProgramRequest& request) {
  const Port& source = entry.binding.source;
  const bool is_guessed = !source.is_image && source.encoding.channels == 1 && !request.channels;
  return fmt::format("{}. It may read or write outside its memory. {}Oclgrind shows the line: put "
                     "`oclgrind` before this command, with --sizes 64x48 --repeats 1",
                     failure,
                     is_guessed ? "It was given one sample for each pixel; --channels 3 or 4 gives "
                                  "it more. "
                                : "");
}

std::int64_t equal_pixels(const workshop::Bytes& first, const workshop::Bytes& second,
                          Encoding encoding) {
  std::int64_t count = 0;
  for (std::size_t at = 0; at < first.size(); at += encoding.pixel_bytes()) {
    count += std::memcmp(&first[at], &second[at], encoding.pixel_bytes()) == 0 ? 1 : 0;
  }
  return count;
}

} // namespace

std::string Heat::obstacle(const Starter& starter, const Device& device) {
  const KernelEntry& entry = *starter.entry;
  if (!device.has_images && (entry.binding.source.is_image || entry.binding.result.is_image)) {
    return "the device has no image objects";
  }
  const Size group = starter.group;
  const Size sides = device.largest_work_group_sides;
  const std::size_t most = std::min(entry.signature.most_items, device.largest_work_group);
  if (std::cmp_greater(group.pixels(), most) ||
      (entry.text.is_flat ? group.pixels() > sides.width
                          : group.width > sides.width || group.height > sides.height)) {
    return fmt::format("its work-groups have at most {} items on this device, within {}", most,
                       to_string(sides));
  }
  std::size_t local_bytes = entry.signature.local_bytes;
  for (const BoundArgument& argument : entry.binding.arguments) {
    const auto* local = std::get_if<workshop::LocalBytes>(std::get_if<workshop::Value>(&argument));
    local_bytes += local != nullptr ? local->count : 0;
  }
  return local_bytes <= device.local_memory_bytes
             ? ""
             : fmt::format("it needs {} bytes of local memory, and the device has {}", local_bytes,
                           device.local_memory_bytes);
}

std::shared_ptr<const workshop::Memory> Heat::buffer(std::size_t bytes) const {
  return venue_.workshop.buffer(bytes,
                                venue_.engine.device().is_cpu ? fenced_memory(bytes) : nullptr);
}

Heat::Surface& Heat::surface(const Port& port, bool is_result) {
  const std::tuple key(is_result, port.is_image, port.reading, port.encoding);
  if (const auto found = surfaces_.find(key); found != surfaces_.end()) {
    return found->second;
  }
  Surface made;
  if (is_result) {
    // The same in every type, so that kernels agree on the pixels that they all leave alone.
    reference::Picture blank(Shape{result_, {}});
    std::ranges::fill(blank.pixels, reference::Pixel{1.0 / 3, 1.0 / 3, 1.0 / 3, 1.0 / 3});
    made.fetched = made.content = encoded(blank, port.encoding);
  } else {
    made.content = encoded(source_, port.encoding);
  }
  const auto width_of_samples = static_cast<Depth>(bytes_of(port.encoding.scalar) / 2);
  made.memory = port.is_image ? venue_.workshop.image({is_result ? result_ : source_.shape.size,
                                                       {port.encoding.channels, width_of_samples}},
                                                      port.reading)
                              : buffer(made.content.size());
  return surfaces_[key] = std::move(made);
}

workshop::Trip Heat::trip_of(const Starter& starter) {
  const KernelEntry& entry = *starter.entry;
  const Binding& binding = entry.binding;
  if (binding.is_in_place() && result_ != source_.shape.size) {
    throw UnsupportedError("it has one image, which cannot change its size");
  }
  const Surface& source = surface(binding.source, false);
  Surface& result = surface(binding.result, true);
  workshop::Trip trip{.program = entry.program,
                      .kernel = entry.signature.name,
                      .range = result_,
                      .group = starter.group,
                      .is_flat = entry.text.is_flat,
                      .source = binding.is_in_place() ? result.memory : source.memory,
                      .upload = source.content,
                      .result = result.memory,
                      .download = result.fetched};
  for (const BoundArgument& argument : binding.arguments) {
    if (const auto* measured = std::get_if<MeasuredArgument>(&argument)) {
      trip.values.emplace_back(value_of(*measured, binding, source_.shape.size, result_));
    } else if (const auto* table = std::get_if<TableArgument>(&argument)) {
      const auto memory = buffer(table->bytes.size());
      venue_.workshop.write(*memory, table->bytes);
      trip.values.emplace_back(memory);
    } else if (const auto* value = std::get_if<workshop::Value>(&argument)) {
      trip.values.push_back(*value);
    } else {
      trip.values.emplace_back(trip.values.size() == binding.result.parameter ? trip.result
                                                                              : trip.source);
    }
  }
  return trip;
}

Heat::FirstRun Heat::first_run(const Starter& starter) {
  const KernelEntry& entry = *starter.entry;
  const Device& device = venue_.engine.device();
  const std::string step = step_of(entry, device);
  const std::vector<Crash>& crashes = venue_.supervised.crashes();
  if (const auto crash = std::ranges::find(crashes, step, &Crash::step); crash != crashes.end()) {
    throw Error(with_advice(fmt::format("it crashed ({})", crash->cause), entry, venue_.request));
  }
  if (const std::string reason = obstacle(starter, device); !reason.empty()) {
    throw UnsupportedError(reason);
  }
  if (!divides(starter.group, entry.text.is_flat, result_)) {
    throw UnsupportedError("that work-group does not fit the image; choose other --sizes");
  }
  const Trial trial = [&supervised = venue_.supervised, step,
                       run = venue_.workshop.prepare(trip_of(starter))](Profile& profile) {
    supervised.within(step, [&] { run(profile); });
  };
  const Surface& result = surface(entry.binding.result, true);
  venue_.workshop.write(*result.memory, result.content);
  Profile profile;
  try {
    trial(profile);
  } catch (const Error& failure) { // This is how a GPU's driver reports a crash.
    throw Error(with_advice(failure.what(), entry, venue_.request));
  }
  if (result.fetched == result.content) {
    throw Error("it wrote no pixel of its result");
  }
  const std::string label = label_of(row_of(starter));
  venue_.first_launch_ms.try_emplace(label, idle_milliseconds(profile));
  const Encoding encoding = entry.binding.result.encoding;
  if (!entry.binding.is_in_place() &&
      2 * equal_pixels(result.fetched, result.content, encoding) > result_.pixels()) {
    add_once(venue_.notes, entry.identity.label +
                               " left most of its result unwritten. It gets one work-item for each "
                               "pixel, with the columns in dimension 0.");
  }
  return {trial,
          {label, decoded(result.fetched, result_, encoding), entry.interpolates(),
           encoding.scalar == Scalar::f16 || entry.binding.source.encoding.scalar == Scalar::f16}};
}

std::shared_ptr<const KernelOutput> Heat::expected_of(std::span<const KernelEntry> rivals) {
  if (std::exchange(expected_from_, rivals.data()) == rivals.data()) {
    return expected_;
  }
  for (const KernelEntry& entry : rivals) {
    for (const Size group : entry.work_groups) {
      try {
        return expected_ =
                   std::make_shared<KernelOutput>(first_run({&entry, group, rivals}).output);
      } catch (const Error&) {
        continue; // Its own turn reports that.
      }
    }
  }
  return expected_ = nullptr;
}

Measurement Heat::measure(std::span<const Starter> starters, const Repeats& repeats,
                          const std::function<void(double)>& advance) {
  const Binding& first = starters.front().rivals.front().binding;
  const auto shape_of = [](Size size, const Port& port) {
    return Shape{size, {port.encoding.channels, port.encoding.depth()}};
  };
  Measurement measurement{shape_of(source_.shape.size, first.source),
                          shape_of(result_, first.result)};
  std::vector<Trial> trials;
  for (const Starter& starter : starters) {
    advance(0.7 * (&starter - starters.data()) / std::ssize(starters));
    Row row = row_of(starter);
    try {
      const auto expected = expected_of(starter.rivals);
      const FirstRun run = first_run(starter);
      check_agreement(row, run.output, expected ? *expected : run.output, venue_.request.tolerance);
      row.first_launch_ms = venue_.first_launch_ms[run.output.label];
      measurement.rows.push_back(row);
      trials.push_back(run.trial);
    } catch (const UnsupportedError& refusal) {
      measurement.skipped.push_back({row.variant, refusal.what(), false, row.kernel});
    } catch (const Error& failure) {
      measurement.skipped.push_back({row.variant, failure.what(), true, row.kernel});
    }
  }
  advance(0.7);
  time_and_rank(measurement, std::move(trials),
                measurement.source.bytes() + measurement.result.bytes(), venue_.engine, repeats);
  return measurement;
}

} // namespace texel::compare
