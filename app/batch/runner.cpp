#include "batch/runner.hpp"

#include "batch/file_conversion.hpp"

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
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min<std::size_t>(workers, jobs.size()); ++i) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
}

} // namespace texel::batch
