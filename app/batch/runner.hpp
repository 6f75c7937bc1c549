#pragma once

#include "batch/context.hpp"
#include "batch/job_list.hpp"
#include "batch/result.hpp"
#include "batch/team.hpp"

namespace texel::batch {

/// What a user lets a batch take.
struct Allowance {
  std::optional<int> workers;
  std::optional<std::size_t> memory_bytes;
};

/// What one process works with.
struct Crew {
  int cores = 1;
  int workers = 1;
  int files_at_once = 1; ///< That have a core each.
  std::size_t memory_bytes = 0;
};
Crew crew_for(const Request& request, std::size_t jobs, const Allowance& allowance,
              const Seat& seat);

/// The engine measures any trims that names depend on.
JobList list_jobs(const Request& request, const Allowance& allowance, SharedEngine& engine);

using Reporter = std::function<void(const FileResult&)>;

/// Converts jobs on up to `workers` threads until the team has none left. Each thread takes a file
/// through every phase, so that its pixels stay in one core's cache and the phases of different
/// files overlap. `report` is called by one thread at a time, and if it throws, no other job
/// starts. Throws a NoDeviceError.
void run_jobs(const std::vector<Job>& jobs, const Context& context, int workers, Team& team,
              const Reporter& report);

/// The same, once the users' kernels are known to compile.
void run_batch(const Request& request, const std::vector<Job>& jobs, const Crew& crew,
               SharedEngine& engine, Team& team, bool records_tasks, const Reporter& report);

} // namespace texel::batch
