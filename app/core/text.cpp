#include "core/text.hpp"

#include <texel/error.hpp>

#include <texel/error.hpp>
#include <texel/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace texel {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lowered;
}

std::string upper_case(std::string_view text) {
  std::string raised(text);
  std::ranges::transform(raised, raised.begin(), [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return raised;
}

std::string_view stripped(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(stripped(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  text = stripped(text);
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                     "0123456789%+,-./:=@_";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(text);
  }
  return "'" + replaced(std::string(text), "'", "'\\''") + "'";
}

std::size_t detail::index_of_name(std::string_view what, std::span<const std::string_view> names,
                                  std::string_view text) {
  const auto found = std::find(names.begin(), names.end(), lower_case(stripped(text)));
  if (found == names.end()) {
    throw UsageError(fmt::format("unknown {} '{}'; use {}", what, text, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

std::vector<std::string> shell_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && stripped(text.substr(i, 1)).empty()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      const bool escapes = quote == 0 && letter == '\\' && i + 1 < text.size();
      words.back() += escapes ? text[++i] : letter;
    }
  }
  if (quote != 0) {
    throw UsageError(fmt::format("a {} is not closed in: {}", quote, text));
  }
  return words;
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    text += (&item == &items.front() ? "" : &item == &items.back() ? " and " : ", ") + item;
  }
  return text;
}

void add_once(std::vector<std::string>& items, const std::string& item) {
  if (!std::ranges::contains(items, item)) {
    items.push_back(item);
  }
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
    amount /= 1024;
  }
  return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : 1, units.at(unit));
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string wrapped(std::string text, std::size_t columns) {
  for (std::size_t start = 0; text.size() > start + columns; ++start) {
    const std::size_t last_fitting = text.rfind(' ', start + columns);
    start =
        text.find(' ', last_fitting == std::string::npos ? start : std::max(start, last_fitting));
    if (start == std::string::npos) {
      break;
    }
    text[start] = '\n';
  }
  return text;
}

} // namespace texel
