#include "plan/tuning.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

namespace texel {
namespace {

std::string_view kind_of_work(const Step& step) {
  if (const auto* resample = step.get_if<family::Resample>()) {
    return resample->window.width * resample->window.height > step.result.size.pixels() ? "shrink"
                                                                                        : "enlarge";
  }
  const auto* remap = step.get_if<family::Remap>();
  return remap != nullptr && remap->transposes
             ? "transpose"
             : std::visit([](const auto& kind) { return kind.name; }, step.family);
}

int parse_group_side(std::string_view text) {
  const double side = parse_number(text).value_or(0);
  if (side < 1 || side > largest_side) {
    throw UsageError(fmt::format("'{}' is not the side of a work-group", text));
  }
  return static_cast<int>(side);
}

} // namespace

std::string tuning_key(const Pass& pass) {
  if (pass.step.users_kernel() != nullptr || pass.measure() != Measure::nothing) {
    return "";
  }
  const Format format{pass.source().format.channels, pass.source().format.depth};
  return fmt::format("{} {}", kind_of_work(pass.step), to_string(format));
}

bool is_exact(const Variant& variant, const Pass& pass) {
  const bool halves_suffice =
      pass.source().format.depth == Depth::u8 && pass.result.format.depth == Depth::u8;
  return variant.sampling != Sampling::sampler &&
         (variant.layout != Layout::image_half || halves_suffice);
}

std::string to_string(const Tuning& tuning) {
  std::string text;
  for (const auto& [key, variant] : tuning) {
    text += fmt::format("{}, {}, {}, {}, {}, {}\n", key, name_of(variant.layout),
                        name_of(variant.sampling), name_of(variant.schedule),
                        variant.work_group.width, variant.work_group.height);
  }
  return text;
}

Tuning parse_tuning(std::string_view text) {
  Tuning tuning;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> fields = split(line, ',');
    if (fields.size() == 6) {
      tuning[std::string(fields[0])] = {parse_name<Layout>(fields[1]),
                                        parse_name<Sampling>(fields[2]),
                                        parse_name<Schedule>(fields[3]),
                                        {parse_group_side(fields[4]), parse_group_side(fields[5])}};
    } else if (!line.empty()) {
      throw UsageError(fmt::format("'{}' is not a tuned choice", line));
    }
  }
  return tuning;
}

} // namespace texel
