#pragma once

// To add a command: write a file that defines its function, declare that here and list it in
// commands.cpp.

#include "options/parser.hpp"

namespace texel::cli {

enum class Exit : std::uint8_t { done = 0, some_failed = 1, usage = 2, no_device = 3 };

constexpr std::string_view exit_statuses =
    "0 all done, 1 some file failed, 2 the command line is wrong,\n"
    "3 no usable OpenCL device, 130 interrupted.\n";

Exit exit_for(const std::exception& error);

/// Does the work once the options are parsed. `main` reports any Error that it throws.
using Action = std::function<Exit()>;

struct Subcommand : Synopsis {
  /// Declares the options. The action owns what they are parsed into.
  Action (*declare)(Options&);
};

Subcommand compare_command();
Subcommand completion_command();
Subcommand convert_command();
Subcommand devices_command();
Subcommand diff_command();
Subcommand info_command();
Subcommand man_command();
Subcommand learn_command();
Subcommand prepare_command();
Subcommand view_command();

/// In the order of `texel --help`.
std::vector<Subcommand> subcommands();

} // namespace texel::cli
