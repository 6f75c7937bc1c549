#include "compare/program/entrants.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::compare {
namespace {

/// Drivers report a `typedef` by its own name, so a small kernel shows what it is. Of each kind and
/// size of number, -1 divided by 2 has other bytes.
std::optional<Element> probe_type(const workshop::Workshop& workshop, const CompilerInput& input,
                                  const std::string& type) {
  std::array<std::byte, 256> answer{};
  workshop::Trip trip{
      .kernel = "texel_probe", .range = {1, 1}, .upload = answer, .download = answer};
  try {
    trip.program = workshop.build(fmt::format(R"({0}
      __kernel void texel_probe(__global uchar* texel_bytes) {{
        *(__global {1}*)texel_bytes = ({1})(-1) / ({1})(2);
        texel_bytes[128] = sizeof({1});
        texel_bytes[129] = vec_step({1});
      }})",
                                              input.text, type),
                                  input.options);
  } catch (const UsageError&) {
    return std::nullopt;
  }
  trip.source = trip.result = workshop.buffer(answer.size());
  trip.values = {trip.source};
  Profile unused;
  workshop.prepare(trip)(unused);
  const int lanes = std::to_integer<int>(answer[129]);
  for (int kind = 0; kind <= std::to_underlying(Scalar::f64); ++kind) {
    const Element element{Scalar(kind), lanes};
    const std::size_t bytes = bytes_of(element.scalar);
    const std::byte top = answer.at(bytes - 1);
    const bool is_signed = packed(element.scalar, std::array{-1.0}).has_value();
    const bool matches = !element.is_whole() ? top > std::byte{127}
                                             : top == (is_signed ? std::byte{0} : std::byte{127});
    if (matches && bytes * lanes == std::to_integer<std::size_t>(answer[128])) {
      return element;
    }
  }
  return std::nullopt;
}

int side_of_group(const std::string& side, const Defines& defines) {
  const auto macro = std::ranges::find(defines, side, &Define::name);
  const double number = parse_number(macro != defines.end() ? macro->value : side).value_or(0);
  if (number < 1 || number > largest_side || number != static_cast<int>(number)) {
    throw UsageError(fmt::format("--work-groups: '{}' is neither a whole number from 1 nor a -D "
                                 "name whose values are",
                                 side));
  }
  return static_cast<int>(number);
}

std::vector<Size> groups_for(const KernelEntry& entry, const ProgramRequest& request,
                             const Device& device) {
  if (entry.signature.required_group != Size{}) {
    return {entry.signature.required_group};
  }
  std::vector<Size> groups;
  for (const auto& [width, height] : request.work_groups) {
    const Size group{side_of_group(width, entry.identity.defines),
                     side_of_group(height, entry.identity.defines)};
    if (!std::ranges::contains(groups, group)) {
      groups.push_back(group);
    }
  }
  if (groups.empty() && entry.depends_on_its_group()) {
    const int side = std::min(entry.signature.most_items, device.largest_work_group) < 256 ? 8 : 16;
    return {entry.text.is_flat ? Size{side * side, 1} : Size{side, side}};
  }
  return groups.empty() ? std::vector{Size{}} : groups;
}

std::vector<KernelEntry> entries_in(const workshop::Workshop& workshop, const ProgramFile& file,
                                    const Defines& defines, const ProgramRequest& request,
                                    const Device& device) {
  const CompilerInput input = compiler_input(file, defines, device.platform == "Oclgrind");
  std::shared_ptr<const workshop::Program> program;
  double build_ms = 0;
  try {
    build_ms = wall_milliseconds([&] { program = workshop.build(input.text, input.options); });
  } catch (const UsageError& log) {
    throw UsageError(fmt::format("{} does not compile{}:\n{}", file.path,
                                 defines.empty() ? "" : " with " + to_string(defines), log.what()));
  }
  std::map<std::string, std::optional<Element>> types;
  const TypeFinder find_type = [&](const std::string& type) {
    return types.contains(type) ? types[type] : types[type] = probe_type(workshop, input, type);
  };
  const std::vector<std::string> tokens = tokens_of(compiler_input(file, defines, false).text);
  std::vector<KernelEntry> entries;
  std::string problems;
  for (const workshop::Signature& signature : workshop.kernels_of(*program)) {
    const KernelText own = kernel_text(tokens, signature.name);
    try {
      entries.push_back({{file.path, signature.name, defines},
                         program,
                         signature,
                         own,
                         bind(signature, own, request, find_type)});
    } catch (const UsageError& error) {
      problems += fmt::format("{}{}: kernel {}: {}", problems.empty() ? "" : "\n", file.path,
                              signature.name, error.what());
    }
  }
  if (!problems.empty()) {
    throw UsageError(problems);
  }
  if (entries.empty()) {
    throw UsageError(fmt::format("{} has no __kernel function", file.path));
  }
  std::ranges::stable_sort(entries, {}, [](const KernelEntry& entry) { return entry.text.place; });
  entries.front().build_ms = build_ms;
  return entries;
}

/// That of the first buffer, so that an image and a buffer move the same bytes.
Format image_format_among(const std::vector<KernelEntry>& entries, Port Binding::* port,
                          const ProgramRequest& request) {
  const auto buffer = std::ranges::find_if(
      entries, [port](const KernelEntry& entry) { return !(entry.binding.*port).is_image; });
  const Encoding encoding = buffer != entries.end() ? (buffer->binding.*port).encoding : Encoding{};
  return {request.channels.value_or(encoding.channels), request.depth.value_or(encoding.depth())};
}

void complete(std::vector<KernelEntry>& entries, const ProgramRequest& request,
              const Device& device) {
  const Format source = image_format_among(entries, &Binding::source, request);
  const Format result = image_format_among(entries, &Binding::result, request);
  for (KernelEntry& entry : entries) {
    give_images_a_format(entry.binding, source, result);
    entry.work_groups = groups_for(entry, request, device);
    OwnKernel& own = entry.identity;
    const bool has_namesake = std::ranges::any_of(entries, [&](const KernelEntry& other) {
      return &other != &entry && other.identity.name == own.name;
    });
    const std::string swept = to_string(swept_part(own.defines, request.macros));
    own.label =
        (has_namesake ? own.file + ":" : "") + own.name + (swept.empty() ? "" : " " + swept);
    own.memory = to_string(entry.binding.source);
  }
}

void check_macros_are_used(const ProgramRequest& request) {
  for (const SweptDefine& macro : request.macros) {
    const auto names_it = [&macro](const ProgramFile& file) {
      return std::ranges::contains(tokens_of(file.text), macro.name);
    };
    const auto is_a_side = [&macro](const auto& sides) {
      return std::ranges::contains(sides, macro.name);
    };
    if (std::ranges::none_of(request.files, names_it) &&
        std::ranges::none_of(request.work_groups, is_a_side)) {
      throw UsageError(fmt::format("-D {}: no --program file uses that name", macro.name));
    }
  }
}

void check_arguments_are_used(const std::vector<std::vector<KernelEntry>>& all,
                              const ProgramRequest& request) {
  for (const std::string& name : request.arguments | std::views::keys) {
    const auto takes_it = [&name](const KernelEntry& entry) {
      return std::ranges::contains(entry.signature.parameters, name, &workshop::Parameter::name);
    };
    if (std::ranges::none_of(all | std::views::join, takes_it)) {
      throw UsageError(fmt::format("--arg {}: no kernel has an argument of that name", name));
    }
  }
}

} // namespace

bool KernelEntry::uses_local_memory() const {
  return text.words.contains("__local") || text.words.contains("local");
}

bool KernelEntry::depends_on_its_group() const {
  return signature.required_group != Size{} || uses_local_memory() ||
         text.words.contains("get_local_id") || text.words.contains("get_group_id");
}

bool KernelEntry::interpolates() const {
  const auto is_linear = [](const BoundArgument& argument) {
    const auto* sampler = std::get_if<workshop::Sampler>(std::get_if<workshop::Value>(&argument));
    return sampler != nullptr && sampler->interpolates;
  };
  return text.words.contains("CLK_FILTER_LINEAR") ||
         std::ranges::any_of(binding.arguments, is_linear);
}

Variant KernelEntry::variant(Size work_group) const {
  const Port& source = binding.source;
  const bool has_floats = source.encoding.depth() == Depth::f32;
  Layout layout = has_floats ? Layout::buffer_float4 : Layout::buffer_rgba;
  if (source.is_image) {
    layout = has_floats ? Layout::image_float : Layout::image;
  } else if (source.encoding.step < 4) {
    layout = Layout::buffer;
  }
  return {layout, text.words.contains("sampler_t") ? Sampling::sampler : Sampling::manual,
          uses_local_memory() ? Schedule::tile : Schedule::pixel, work_group};
}

std::vector<std::vector<KernelEntry>> build_entries(const workshop::Workshop& workshop,
                                                    const Device& device,
                                                    const ProgramRequest& request,
                                                    const std::function<void(double)>& advance) {
  check_macros_are_used(request);
  const std::vector<Defines> combinations = combinations_of(request.macros);
  std::vector<std::vector<KernelEntry>> all;
  for (const Defines& defines : combinations) {
    advance(1.0 * all.size() / combinations.size());
    std::vector<KernelEntry>& entries = all.emplace_back();
    for (const ProgramFile& file : request.files) {
      entries.append_range(entries_in(workshop, file, defines, request, device));
    }
    complete(entries, request, device);
  }
  check_arguments_are_used(all, request);
  return all;
}

} // namespace texel::compare
