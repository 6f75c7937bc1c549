#include "compute/programs.hpp"

#include "compute/binary_cache.hpp"
#include "core/pocl_cache.hpp"
#include "core/text.hpp"
#include "plan/build_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <thread>

namespace texel {
namespace {

std::shared_ptr<const std::size_t> lowest_free_slot() {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const std::size_t>> slots;
  const std::lock_guard lock(mutex);
  const auto free = std::ranges::find_if(slots, [](const auto& slot) { return slot.expired(); });
  auto taken = std::make_shared<const std::size_t>(free - slots.begin());
  (free != slots.end() ? *free : slots.emplace_back()) = taken;
  return taken;
}

/// Whether one kernel in flight on three queues, of any contexts, can abort the process.
bool confuses_queues(const cl::Device& device) {
  return is_pocl(device) &&
         std::strtol(device.getInfo<CL_DRIVER_VERSION>().c_str(), nullptr, 10) < 7;
}

/// The folder of PoCL's cache that one of its binaries unpacks into. Its header names it.
std::string pocl_folder_of(const std::string& binary) {
  constexpr std::size_t name_offset = 36;
  const std::string name = binary.size() > name_offset ? binary.c_str() + name_offset : "";
  return name.find_first_not_of("ABCDEFGHIJKLMNOP/") == std::string::npos && name.find('/') == 2
             ? name
             : "";
}

std::function<void(const std::string&)> slow_compile_notice;

/// A driver gives no sign of whether it has a program in its own cache, except by taking long.
std::jthread watch_compile(const std::string& label) {
  if (!slow_compile_notice) {
    return {};
  }
  return std::jthread([label](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(100),
                                           [] { return false; });
    if (!done.stop_requested()) {
      slow_compile_notice(label);
    }
  });
}

} // namespace

void on_slow_compile(std::function<void(const std::string& label)> notice) {
  slow_compile_notice = std::move(notice);
}

Programs::Programs(cl::Context context, cl::Device device)
    : context_(std::move(context)), device_(std::move(device)), slot_(lowest_free_slot()),
      options_("-w") { // Some drivers print warnings themselves.
  // OpenCL C 1.2 is the default. Asking for it by name makes PoCL 7.1 forget its image functions.
  if (*slot_ > 0 && confuses_queues(device_)) {
    options_ += fmt::format(" -DENGINE_{}", *slot_); // To the driver, these are other kernels.
  }
  if (const char* extra = std::getenv("TEXEL_BUILD_OPTIONS")) {
    options_ += fmt::format(" {}", extra);
  }
}

BuiltKernel Programs::kernel_for(const Launch& launch, Profile* profile) {
  std::unique_lock finding(mutex_);
  Built& built = built_[launch.program];
  finding.unlock();

  const bool waits = !built.is_ready;
  const std::lock_guard building(built.building);
  BuiltKernel& made = built.kernels[launch.kernel];
  const bool builds = made.kernel() == nullptr;
  if (builds) {
    const auto start = std::chrono::steady_clock::now();
    // Asking PoCL for a binary compiles once more, which pays only for what a CPU runs every day.
    const bool worth_keeping = launch.variant.schedule == Schedule::strip;
    if (built.program() == nullptr) {
      const std::jthread watch = watch_compile(launch.label);
      built.program = worth_keeping ? through_cache(launch) : from_source(launch);
    }
    const cl::Kernel kernel(built.program, std::string(launch.kernel).c_str());
    // Asked now, since later the local memory would count the arguments of the last launch.
    made = {kernel, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_),
            kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_)};
    built.is_ready = true;
    if (profile != nullptr) {
      const auto taken = std::chrono::steady_clock::now() - start;
      profile->build_ms += std::chrono::duration<double, std::milli>(taken).count();
    }
  }
  if (profile != nullptr && (waits || builds)) {
    profile->builds_awaited.push_back(std::chrono::steady_clock::now());
  }
  return made;
}

bool Programs::compiles(const cl::Program& program) const {
  return clBuildProgram(program(), 1, &device_(), options_.c_str(), nullptr, nullptr) == CL_SUCCESS;
}

cl::Program Programs::from_source(const Launch& launch) const {
  prepare_to_compile(device_);
  cl::Program program(context_, launch.program);
  if (!compiles(program)) {
    const std::string log =
        readable_log(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_), launch.program);
    if (launch.has_users_code) {
      throw UsageError(fmt::format("--kernel does not compile:\n{}", log));
    }
    throw Error(fmt::format("the OpenCL driver could not compile {} as {}:\n{}", launch.label,
                            to_string(launch.variant), log));
  }
  return program;
}

/// Even with its own cache warm, PoCL takes 20 ms to recognise a source, against 6 ms for a binary.
cl::Program Programs::through_cache(const Launch& launch) const {
  const std::string key = fmt::format(
      "{}\n{}\n{}\n{}\n{}", device_.getInfo<CL_DEVICE_NAME>(), device_.getInfo<CL_DEVICE_VERSION>(),
      cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>() +
          device_.getInfo<CL_DRIVER_VERSION>(),
      options_, launch.program);
  if (const std::string binary = load_binary(key); !binary.empty()) {
    if (is_pocl(device_)) {
      repair_pocl_cache(pocl_folder_of(binary));
    }
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl::Program cached(
        clCreateProgramWithBinary(context_(), 1, &device_(), &size, &bytes, nullptr, nullptr));
    if (cached() != nullptr && compiles(cached)) {
      return cached;
    }
  }
  cl::Program program = from_source(launch);
  store_binary(key, [&program] {
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    return std::string(binaries.front().begin(), binaries.front().end());
  });
  return program;
}

} // namespace texel
