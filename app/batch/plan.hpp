#pragma once

#include "batch/job.hpp"
#include "batch/walk.hpp"

namespace texel::batch {

struct Plan {
  std::vector<Job> jobs;
  PassedOver passed_over;
};

/// Finds every input and names every output, writing nothing. Throws a UsageError if two outputs
/// share a name or one would replace an input.
Plan plan_batch(const Request& request);

} // namespace texel::batch
