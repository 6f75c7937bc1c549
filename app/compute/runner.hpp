#pragma once

#include "compute/memory.hpp"
#include "compute/programs.hpp"

#include <functional>

namespace texel {

/// A job whose programs are built and whose constants are on the device. Threads may share it.
struct LoadedJob {
  Job job;
  std::vector<cl::Kernel> kernels;   ///< One for each launch.
  std::vector<cl::Buffer> constants; ///< In the order that the launches take them.
};

/// Plans a job within a device's limits.
using Planner = std::function<Job(const Device&)>;

/// Pixels in host memory, or a surface that stays on the device.
using JobInput = std::variant<View, cl::Memory>;
using JobOutput = std::variant<std::monostate, MutableView, cl::Memory>;

struct JobData {
  std::vector<JobInput> inputs;
  JobOutput output{};
  Profile* profile = nullptr;
  /// Findings that outlast the job, which then does not clear them.
  const cl::Buffer* findings = nullptr;
};

/// Runs jobs on one device, for any number of threads.
///
/// Kernels go through one in-order queue, a job at a time: they can then share scratch memory and
/// kernel objects, and PoCL before 7.0 aborts if one kernel is in flight on three queues. Staged
/// transfers have queues of their own, and overlap the kernels of other jobs.
class Runner {
public:
  explicit Runner(const Device& device);

  const Device& device() const { return device_; }
  const MemoryPool& memory() const { return pool_; }

  /// Builds a job's programs, planning it again if a kernel takes only smaller work-groups. Gives
  /// nothing if the device cannot hold its surfaces.
  std::optional<LoadedJob> load(const Planner& plan, Profile* profile = nullptr);
  /// Returns when the output is complete.
  void run(const LoadedJob& loaded, const JobData& data);

  cl::Buffer cleared_buffer(std::size_t bytes);
  /// The first values in a buffer of findings.
  std::array<float, 12> read_range(const cl::Buffer& findings);

private:
  friend class Execution;

  LoadedJob build(const Planner& plan, const Device& limits, Profile* profile);

  Device device_;
  cl::Device handle_;
  cl::Context context_;
  cl::CommandQueue compute_;
  cl::CommandQueue upload_;
  cl::CommandQueue download_;
  Programs programs_;
  MemoryPool pool_;
  bool works_in_place_; ///< Kernels write straight to the host memory that a buffer borrows.

  std::mutex enqueueing_; ///< Guards kernel arguments, the scratch memory and the order of jobs.
  cl::Buffer scratch_;
  std::size_t scratch_bytes_ = 0;
};

/// Whether two views share any address, counting the gaps between rows.
bool overlap(View first, View second);

} // namespace texel
