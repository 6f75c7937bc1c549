#include "batch/quantity.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>
#include <texel/image.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace texel::batch {
namespace {

constexpr double largest_quantity = 0x1p60;

/// A number of 1 or more, with any of k, m, g or t for a power of `base`, then any of `units`.
std::optional<double> parse_quantity(std::string_view typed, double base,
                                     std::initializer_list<std::string_view> units) {
  const std::string lowered = lower_case(stripped(typed));
  std::string_view text = lowered;
  const auto* unit = std::find_if(units.begin(), units.end(),
                                  [&](std::string_view name) { return text.ends_with(name); });
  text.remove_suffix(unit == units.end() ? 0 : unit->size());
  const std::size_t power = text.empty() ? 0 : std::string_view("kmgt").find(text.back()) + 1;
  text.remove_suffix(power > 0 ? 1 : 0);
  const bool is_exponent = text.starts_with("2^");
  const std::optional<double> number = parse_number(text.substr(is_exponent ? 2 : 0));
  if (!number) {
    return std::nullopt;
  }
  const double value = (is_exponent ? std::exp2(*number) : *number) * std::pow(base, power);
  return value >= 1 ? std::optional(std::min(value, largest_quantity)) : std::nullopt;
}

} // namespace

std::size_t parse_bytes(std::string_view text) {
  if (const auto bytes = parse_quantity(text, 1024, {"ib", "b", "i"})) {
    return static_cast<std::size_t>(*bytes);
  }
  throw UsageError(fmt::format("--memory '{}' is not a size such as 512M or 4G", text));
}

std::uint64_t parse_file_size(std::string_view text) {
  const double base = lower_case(text).contains('i') ? 1024 : 1000;
  if (const auto bytes = parse_quantity(text, base, {"ib", "b", "i"})) {
    return std::llround(*bytes);
  }
  throw UsageError(fmt::format("--max-bytes '{}' is not a size such as 200k or 1.5M", text));
}

std::int64_t parse_pixel_count(std::string_view text) {
  if (const auto pixels = parse_quantity(text, 1000, {"px", "p"})) {
    return std::llround(*pixels);
  }
  throw UsageError(fmt::format("--max-pixels '{}' is not a count such as 50M or 4e9", text));
}

std::vector<int> parse_widths(std::string_view text) {
  std::vector<int> widths;
  for (const std::string_view part : split(text, ',')) {
    const double width = parse_number(part).value_or(0);
    if (width < 1 || width > largest_side || width != std::floor(width)) {
      throw UsageError(
          fmt::format("--widths '{}' is not a list of pixel widths such as 320,640,1280", text));
    }
    if (std::find(widths.begin(), widths.end(), width) == widths.end()) {
      widths.push_back(static_cast<int>(width));
    }
  }
  return widths;
}

} // namespace texel::batch
