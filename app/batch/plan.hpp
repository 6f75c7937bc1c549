#pragma once

#include "batch/job.hpp"

namespace texel::batch {

struct Plan {
  std::vector<Job> jobs;
  std::size_t not_images = 0; ///< Files in the input folders that were passed over.
};

/// Finds every input and names every output, writing nothing. Throws a UsageError if two outputs
/// share a name or one would replace an input.
Plan plan_batch(const Request& request);

} // namespace texel::batch
