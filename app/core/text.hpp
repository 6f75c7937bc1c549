#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texel {

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// Keeps empty parts, and trims each.
std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite decimal number that fills the text, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The text as one word of a POSIX shell, in quotes if it needs them.
std::string shell_word(std::string_view text);

} // namespace texel
