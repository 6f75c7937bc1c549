#include "compute/driver_threads.hpp"

#include "platform/affinity.hpp"

#include <condition_variable>
#include <cstdlib>
#include <mutex>

namespace texel {
namespace {

/// With more, one idle core matters less than a thread's freedom to leave a busy one.
constexpr std::size_t most_spread_threads = 4;
constexpr std::chrono::milliseconds longest_wait{100};

/// The threads wait for each other here, so that none of them comes twice.
struct Meeting {
  std::size_t expected;
  std::size_t present = 0;
  std::mutex mutex{};
  std::condition_variable arrival{};
};

void CL_CALLBACK take_a_core(void* argument) {
  Meeting& meeting = **static_cast<Meeting**>(argument);
  std::unique_lock lock(meeting.mutex);
  const std::size_t seat = meeting.present++;
  meeting.arrival.notify_all();
  if (!meeting.arrival.wait_for(lock, longest_wait,
                                [&] { return meeting.present == meeting.expected; })) {
    --meeting.present;
  } else if (const std::vector<int> cores = allowed_cores(); cores.size() == meeting.expected) {
    stay_on_core(cores[seat]);
  }
}

} // namespace

void spread_driver_threads(const cl::Context& context, const cl::Device& device) {
  const std::size_t threads = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  if (!is_pocl(device) || threads < 2 || threads > most_spread_threads ||
      (device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) == 0 ||
      std::getenv("POCL_AFFINITY") != nullptr) {
    return;
  }
  static std::once_flag once;
  std::call_once(once, [&] {
    static Meeting meeting{threads}; // It outlives the commands even if one is refused.
    Meeting* argument = &meeting;
    const cl::CommandQueue queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const std::vector<cl::Memory> no_memory; // Some releases of opencl.hpp crash on a null list.
    for (std::size_t i = 0; i < threads; ++i) {
      queue.enqueueNativeKernel(take_a_core, {&argument, sizeof(void*)}, &no_memory);
    }
    queue.finish();
  });
}

} // namespace texel
