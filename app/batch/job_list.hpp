#pragma once

#include "batch/naming.hpp"
#include "batch/walk.hpp"

namespace texel::batch {

struct JobList {
  std::vector<Job> jobs;
  PassedOver passed_over;
};

/// Finds every input and names every output, writing nothing. Throws a UsageError if two outputs
/// share a name or one would replace an input. `workers` threads measure the trims that names
/// depend on.
JobList list_jobs(const Request& request, const TrimMeasurer& measure = {}, int workers = 1);

} // namespace texel::batch
