#include "batch/runner.hpp"

#include "batch/file_conversion.hpp"
#include "batch/workers.hpp"

namespace texel::batch {

void run_jobs(const std::vector<Job>& jobs, const Context& context, int workers, Team& team,
              const std::function<void(const FileResult&)>& report) {
  std::mutex reporting;
  const auto work = [&] {
    for (std::size_t index = team.next_job(); index < jobs.size(); index = team.next_job()) {
      const FileResult result = convert_file(jobs[index], context);
      const std::lock_guard lock(reporting);
      report(result);
    }
  };
  on_threads(std::min<std::size_t>(workers, jobs.size()), work);
}

} // namespace texel::batch
