#pragma once

#include "batch/memory_budget.hpp"
#include "batch/request.hpp"
#include "batch/shared_engine.hpp"

namespace texel::batch {

/// What the files of a batch share.
struct Context {
  const Request& request;
  MemoryBudget& memory;
  SharedEngine* engine = nullptr; ///< Null in a dry run.
};

} // namespace texel::batch
