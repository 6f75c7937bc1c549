#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texel {

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

std::string_view stripped(std::string_view text);

/// Keeps empty parts, and strips each.
std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite decimal number that fills the text, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The text as one word of a POSIX shell, in quotes if it needs them.
std::string shell_word(std::string_view text);
/// The words that such a shell makes of a line. Throws a UsageError if a quote is not closed.
std::vector<std::string> shell_words(std::string_view text);

/// "a, b and c"
std::string listed(const std::vector<std::string>& items);
/// Appends an item unless it is there already.
void add_once(std::vector<std::string>& items, const std::string& item);

std::string format_bytes(std::uint64_t bytes); ///< "1.5 MiB"

/// Every `old` becomes `with`.
std::string replaced(std::string text, std::string_view old, std::string_view with);

/// Windows editors start a UTF-8 file with one.
std::string_view without_byte_order_mark(std::string_view text);

/// Turns spaces into line breaks, so that only a single long word passes `columns`.
std::string wrapped(std::string text, std::size_t columns);

} // namespace texel
