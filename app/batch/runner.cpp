#include "batch/runner.hpp"

#include "batch/file_conversion.hpp"
#include "batch/sharing.hpp"
#include "batch/trimming.hpp"
#include "batch/workers.hpp"
#include "ops/operation.hpp"
#include "platform/process.hpp"

namespace texel::batch {

Crew crew_for(const Request& request, std::size_t jobs, const Allowance& allowance,
              const Seat& seat) {
  // Asked once: a container's limits take longer to read than a small file does.
  static const int all_cores = usable_cores();
  static const std::size_t all_memory = usable_memory();
  const int cores = share_of_cores(all_cores, seat);
  // One more than the cores keeps them busy while a worker waits for the device or the disk.
  const int workers = request.dry_run && !request.recipe.pipelines.front().needs_pixels()
                          ? 1
                          : allowance.workers.value_or(cores + 1);
  return {cores, workers, static_cast<int>(std::min<std::size_t>(std::min(cores, workers), jobs)),
          allowance.memory_bytes.value_or(all_memory / 2 / seat.ranks_on_machine)};
}

JobList list_jobs(const Request& request, const Allowance& allowance, SharedEngine& engine) {
  const Crew crew = crew_for(request, 1, allowance, {});
  MemoryBudget memory(crew.memory_bytes);
  const auto measure = [&](const Job& job, int frame) {
    return measure_trims(job, frame, {request, memory, engine}, {request.recipe.variant});
  };
  return list_jobs(request, measure, crew.workers);
}

void run_jobs(const std::vector<Job>& jobs, const Context& context, int workers, Team& team,
              const Reporter& report) {
  std::mutex reporting;
  on_threads(std::min<std::size_t>(workers, jobs.size()), [&] {
    const std::size_t index = team.next_job();
    if (index < jobs.size()) {
      const FileResult result = convert_file(jobs[index], context);
      const std::lock_guard lock(reporting);
      report(result);
    }
    return index < jobs.size();
  });
}

void run_batch(const Request& request, const std::vector<Job>& jobs, const Crew& crew,
               SharedEngine& engine, Team& team, bool records_tasks, const Reporter& report) {
  if (team.seat().ranks > 1 && !request.dry_run) {
    engine.get(); // A rank without a device must leave the files to the others.
  }
  for (const Pipeline& single : request.recipe.pipelines.front().one_by_one()) {
    if (has_users_kernel(single) && !request.dry_run) {
      engine.get().prepare(single, {{1, 1}, {}}, plain_variant);
    }
  }
  MemoryBudget memory(crew.memory_bytes);
  run_jobs(jobs, {request, memory, engine, records_tasks, crew.files_at_once, crew.cores},
           crew.workers, team, report);
}

} // namespace texel::batch
