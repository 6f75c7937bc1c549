#pragma once

#include "cli/commands.hpp"

namespace texel::cli {

/// Hands the words after a command's name to its options. Returns the command's help instead, if
/// that is asked for. Throws a UsageError.
std::optional<std::string> parse_words(const Subcommand& command, const Options& options,
                                       std::span<const std::string> words);

} // namespace texel::cli
