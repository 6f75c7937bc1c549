#include "batch/common_jobs.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "compute/binary_cache.hpp"
#include "plan/choice.hpp"
#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <fmt/core.h>

namespace texel::cli {
namespace {

// Only a CPU's programs are kept as binaries. A GPU's driver has a cache of its own.
Exit run_prepare() {
  use_prepared_programs(module_folder() / "programs", true);
  complete_driver_binaries();
  for (const Device& device : list_devices()) {
    if (prefers_strips(device) && device.lacks.empty()) {
      print_result(fmt::format("Compiling the programs for common jobs on {}.\n", device.name));
      batch::prepare_common_jobs(Engine(device));
    }
  }
  return Exit::done;
}

} // namespace

Subcommand prepare_command() {
  return {"prepare", "", "Compile the programs for common jobs now, so that no first run waits",
          "texel prepare\n", [](Options& /*options*/) -> Action { return run_prepare; }};
}

} // namespace texel::cli
