#include "cli/commands.hpp"

#include <texel/error.hpp>

namespace texel::cli {

Exit exit_for(const std::exception& error) {
  if (dynamic_cast<const UsageError*>(&error) != nullptr) {
    return Exit::usage;
  }
  return dynamic_cast<const NoDeviceError*>(&error) != nullptr ? Exit::no_device
                                                               : Exit::some_failed;
}

std::vector<Subcommand> subcommands() {
  return {
      convert_command(), compare_command(), devices_command(), info_command(), diff_command(),
      learn_command(),   view_command(),    prepare_command(), man_command(),  completion_command(),
  };
}

} // namespace texel::cli
