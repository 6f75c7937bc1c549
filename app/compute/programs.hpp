#pragma once

#include "compute/opencl.hpp"
#include "plan/submission.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

namespace texel {

/// `notice` is called, on a thread of its own, for each program that takes a while to compile. Call
/// this before any engine.
void on_slow_compile(std::function<void(const std::string& label)> notice);

struct BuiltKernel {
  cl::Kernel kernel;
  std::size_t most_items = 0;      ///< In a work-group.
  std::size_t own_local_bytes = 0; ///< Its variables' and the driver's, without its arguments'.
};

/// Builds each program text once. Threads may share it, but not set a kernel's arguments at once.
class Programs {
public:
  Programs(cl::Context context, cl::Device device);

  /// Adds the time that a build took to `profile`, if there is one.
  BuiltKernel kernel_for(const Launch& launch, Profile* profile);

private:
  struct Built {
    std::mutex building;
    std::atomic<bool> is_ready = false;
    cl::Program program;
    std::map<std::string_view, BuiltKernel> kernels;
  };
  bool compiles(const cl::Program& program) const;
  cl::Program from_source(const Launch& launch) const;
  cl::Program through_cache(const Launch& launch) const;

  cl::Context context_;
  cl::Device device_;
  std::shared_ptr<const std::size_t> slot_; ///< No two living objects have the same.
  std::string options_;
  std::mutex mutex_;
  std::map<std::string, Built> built_; ///< Hashing a long text takes longer than comparing it.
};

} // namespace texel
