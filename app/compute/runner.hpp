#pragma once

#include "compute/borrowing.hpp"
#include "compute/copier.hpp"
#include "compute/memory.hpp"
#include "compute/pinned.hpp"
#include "compute/programs.hpp"

#include <functional>

namespace texel {

/// A submission whose programs are built and whose constants are on the device. Threads may share
/// it.
struct Loaded {
  Submission submission;
  std::vector<cl::Kernel> kernels;   ///< One for each launch.
  std::vector<cl::Memory> constants; ///< In the order that the launches take them.
  std::vector<Usage> usages;         ///< One for each surface.
  std::size_t scratch_bytes = 0;
};

/// Plans a submission within a device's limits.
using Planner = std::function<Submission(const Device&)>;

/// Pixels in host memory, or a surface that stays on the device.
using RunInput = std::variant<View, cl::Memory>;
using RunOutput = std::variant<std::monostate, MutableView, cl::Memory>;

struct RunData {
  std::vector<RunInput> inputs;
  RunOutput output{};
  Profile* profile = nullptr;
  /// Measurements that outlast the submission, which then does not clear them.
  const cl::Buffer* measurements = nullptr;
};

/// Runs submissions on one device, for any number of threads.
///
/// Kernels go through one in-order queue, a submission at a time: they can then share scratch
/// memory and kernel objects, and PoCL before 7.0 aborts if one kernel is in flight on three
/// queues. Staged transfers have queues of their own, and overlap the kernels of other submissions.
class Runner {
public:
  explicit Runner(const Device& device);

  const Device& device() const { return device_; }

  /// Builds a submission's programs, planning it again if a kernel leaves less of a work-group or
  /// of local memory than its device has. Gives nothing if the device cannot hold its surfaces.
  std::optional<Loaded> load(const Planner& plan, Profile* profile = nullptr);
  /// Waits for memory, and returns when the output is complete. Returns false, with the inputs as
  /// they were, if the device has no room for the submission even alone.
  [[nodiscard]] bool run(const Loaded& loaded, const RunData& data);

  /// In the host memory that the device transfers fastest.
  Image allocate(Shape shape);
  /// Device memory that outlasts submissions.
  std::shared_ptr<const Block>
  keep(const Surface& surface, MemoryPool::Afterwards afterwards = MemoryPool::Afterwards::freed);

  cl::Buffer cleared_buffer(std::size_t bytes);
  /// The first values in a buffer of measurements.
  template <typename Values> Values read(const cl::Buffer& measurements) {
    Values values{};
    compute_.enqueueReadBuffer(measurements, CL_TRUE, 0, sizeof values, &values);
    return values;
  }

private:
  friend class Execution;

  Loaded build(const Planner& plan, const Device& limits, Profile* profile);
  std::shared_ptr<const Block> scratch(std::size_t bytes, MemoryPool::Company company);
  void free_spare_memory();
  template <typename Allocate> auto insisting(const Allocate& allocate);

  Device device_;
  cl::Device handle_;
  cl::Context context_;
  cl::CommandQueue compute_;
  cl::CommandQueue upload_;
  cl::CommandQueue download_;
  Programs programs_;
  MemoryPool pool_;
  std::shared_ptr<PinnedPool> pinned_;
  Copier copier_;
  bool writes_in_place_;

  std::atomic<int> executions_ = 0; ///< That are under way.
  std::mutex enqueueing_;           ///< Guards kernel arguments and the order of submissions.
  std::mutex growing_scratch_;
  std::shared_ptr<const Block> scratch_;
};

} // namespace texel
