#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"
#include "batch/result.hpp"

namespace texel::batch {

/// Hands out 0, 1, 2 and so on, each once, to whichever thread asks.
using JobCounter = std::function<std::size_t()>;

/// Converts jobs on up to `workers` threads until `next` passes the last. Each thread takes a file
/// through every phase, so that its pixels stay in one core's cache and the phases of different
/// files overlap. `report` is called by one thread at a time. Throws a NoDeviceError.
void run_jobs(const std::vector<Job>& jobs, const Context& context, int workers,
              const JobCounter& next, const std::function<void(const FileResult&)>& report);

} // namespace texel::batch
