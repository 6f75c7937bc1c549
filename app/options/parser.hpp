#pragma once

#include "options/options.hpp"

namespace texel::cli {

/// What help and messages say of a command.
struct Synopsis {
  std::string_view name;
  std::string_view usage{}; ///< What follows the name.
  std::string_view summary{};
  std::string_view examples{}; ///< Command lines, each ending in a newline.
};

/// Hands the words after a command's name to its options. Returns the command's help instead, if
/// that is asked for. Throws a UsageError.
std::optional<std::string> parse_words(const Synopsis& command, const Options& options,
                                       std::span<const std::string> words);

} // namespace texel::cli
