#include "core/text.hpp"

#include <texel/error.hpp>
#include <texel/pipeline.hpp>

#include <fmt/core.h>

#include <charconv>
#include <map>

namespace texel {
namespace {

/// Three or four parts of one or two digits each; empty for anything else.
std::vector<double> hex_parts(std::string_view digits) {
  const std::size_t width = digits.size() > 4 ? 2 : 1;
  std::vector<double> parts;
  for (; digits.size() >= width; digits.remove_prefix(width)) {
    unsigned value = 0;
    if (std::from_chars(digits.data(), digits.data() + width, value, 16).ptr !=
        digits.data() + width) {
      return {};
    }
    parts.push_back(value / (width == 1 ? 15.0 : 255.0));
  }
  return digits.empty() ? parts : std::vector<double>{};
}

std::vector<double> decimal_parts(std::string_view text) {
  const double white = text.starts_with("srgb(") ? 1 : 255;
  if ((text.starts_with("rgb(") || white == 1) && text.ends_with(')')) {
    text = text.substr(0, text.size() - 1).substr(text.find('(') + 1);
  }
  std::vector<double> parts;
  for (const std::string_view part : split(text, ',')) {
    const double value = parse_number(part).value_or(-1);
    if (value < 0 || value > white) {
      return {};
    }
    parts.push_back(value / white);
  }
  return parts;
}

} // namespace

Colour Colour::parse(std::string_view text) {
  // The values are those of CSS.
  static const std::map<std::string_view, std::string_view> named = {
      {"black", "000"},   {"white", "fff"},     {"gray", "808080"},   {"grey", "808080"},
      {"red", "f00"},     {"green", "008000"},  {"blue", "00f"},      {"yellow", "ff0"},
      {"cyan", "0ff"},    {"magenta", "f0f"},   {"orange", "ffa500"}, {"purple", "800080"},
      {"lime", "0f0"},    {"navy", "000080"},   {"silver", "c0c0c0"}, {"teal", "008080"},
      {"pink", "ffc0cb"}, {"maroon", "800000"}, {"none", "0000"},     {"transparent", "0000"}};

  const std::string lowered = lower_case(stripped(text));
  std::vector<double> parts;
  if (const auto found = named.find(lowered); found != named.end()) {
    parts = hex_parts(found->second);
  } else if (lowered.starts_with('#')) {
    parts = hex_parts(std::string_view(lowered).substr(1));
  } else {
    // Six bare digits are taken as hexadecimal, since a shell drops an unquoted "#ff8800".
    const bool bare_hex = lowered.size() == 6 && lowered.find(',') == std::string::npos;
    parts = bare_hex ? hex_parts(lowered) : decimal_parts(lowered);
  }
  if (parts.size() != 3 && parts.size() != 4) {
    throw UsageError(
        fmt::format("'{}' is not a colour such as transparent, '#ff8800' or 255,136,0", text));
  }
  return {parts[0], parts[1], parts[2], parts.size() == 4 ? parts[3] : 1.0};
}

} // namespace texel
