#include "options/options.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace texel::cli {

std::string joined_names(std::span<const std::string_view> names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

int parse_integer(const std::string& option, const std::string& text, int least, int most) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < least || *number > most || *number != std::floor(*number)) {
    throw UsageError(fmt::format("{} '{}' is not a whole number from {}{}", option, text, least,
                                 most == INT_MAX ? " up" : fmt::format(" to {}", most)));
  }
  return static_cast<int>(*number);
}

void Options::operands(std::string syntax, std::vector<std::string>& target, std::size_t least,
                       std::size_t most) {
  operands_ = {std::move(syntax), least, most, &target};
}

void Options::add(std::string names, std::string syntax, std::string help,
                  std::function<void(const std::string&)> take) {
  list_.push_back(
      {std::move(names), std::move(syntax), std::move(help), heading_, std::move(take)});
}

void Options::flag(std::string names, std::string help, bool& target) {
  add(std::move(names), "", std::move(help), [&target](const std::string&) { target = true; });
}

void Options::flag_with_suffix(std::string names, std::string suffix, std::string help,
                               std::function<void(const std::string&)> take) {
  add(std::move(names), "", std::move(help), std::move(take));
  list_.back().suffix = std::move(suffix);
}

void Options::text(std::string names, std::string syntax, std::string help, std::string& target) {
  // An unset shell variable must not pass for an option that was left out.
  auto take = [&target, names](const std::string& value) {
    if (value.empty()) {
      throw UsageError(fmt::format("the value of {} is empty", names.substr(names.rfind(',') + 1)));
    }
    target = value;
  };
  add(std::move(names), std::move(syntax), std::move(help), std::move(take));
}

} // namespace texel::cli
