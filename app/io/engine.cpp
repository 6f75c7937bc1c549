#include "compute/binary_cache.hpp"
#include "compute/selection.hpp"
#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <texel/io.hpp>

namespace texel {
namespace {

// Before the program's first engine, whoever makes that.
[[gnu::constructor]] void find_prepared_programs() {
  use_prepared_programs(module_folder() / "programs");
}

} // namespace

const Engine& default_engine() {
  check_not_forked(); // Another thread may have been starting it at the fork.
  // Never destroyed, since a driver may be unloaded before our destructors run.
  static const Engine* const engine = [] {
    give_driver_a_cache();
    limit_driver_threads(usable_cores());
    return new Engine;
  }();
  return *engine;
}

} // namespace texel
