#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"
#include "batch/result.hpp"
#include "batch/team.hpp"

namespace texel::batch {

/// Converts jobs on up to `workers` threads until the team has none left. Each thread takes a file
/// through every phase, so that its pixels stay in one core's cache and the phases of different
/// files overlap. `report` is called by one thread at a time. Throws a NoDeviceError.
void run_jobs(const std::vector<Job>& jobs, const Context& context, int workers, Team& team,
              const std::function<void(const FileResult&)>& report);

} // namespace texel::batch
