#pragma once

#include "batch/memory_budget.hpp"
#include "batch/request.hpp"
#include "batch/shared_engine.hpp"

namespace texel::batch {

/// What the files of a batch share.
struct Context {
  const Request& request;
  MemoryBudget& memory;
  SharedEngine& engine;       ///< A dry run starts it only to measure a trim.
  bool records_tasks = false; ///< Results then hold their spans and their profile.
  int files_at_once = 1;      ///< That have a core each.
  int cores = 1;              ///< This process's share of the machine.
};

} // namespace texel::batch
