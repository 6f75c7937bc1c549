#include "compute/runner.hpp"

#include "compute/driver_threads.hpp"
#include "compute/execution.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t most_idle_bytes = std::size_t{1} << 30;

std::pair<const std::byte*, const std::byte*> extent_of(View view) {
  const std::byte* top = view.row(0);
  const std::byte* bottom = view.row(view.shape.size.height - 1);
  return {std::min(top, bottom), std::max(top, bottom) + view.shape.row_bytes()};
}

/// OpenCL lets a driver keep its own copy of a buffer that is made over host memory. An odd address
/// is the likeliest to make it do so.
bool writes_through(const cl::Context& context, const cl::CommandQueue& queue) {
  alignas(2) std::array<cl_uchar, 2> memory{};
  const cl::Buffer odd(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, sizeof(cl_uchar),
                       &memory[1]);
  queue.enqueueFillBuffer(odd, cl_uchar{1}, 0, 1);
  queue.finish();
  return memory[1] == 1;
}

} // namespace

bool overlap(View first, View second) {
  const auto [first_start, first_end] = extent_of(first);
  const auto [second_start, second_end] = extent_of(second);
  return std::less{}(first_start, second_end) && std::less{}(second_start, first_end);
}

Runner::Runner(const Device& device)
    : device_(device), handle_(handle_of(device)), context_(handle_),
      compute_(context_, handle_, CL_QUEUE_PROFILING_ENABLE),
      upload_(context_, handle_, CL_QUEUE_PROFILING_ENABLE),
      download_(context_, handle_, CL_QUEUE_PROFILING_ENABLE), programs_(context_, handle_),
      pool_(context_, upload_, std::min(most_idle_bytes, device.global_memory_bytes / 4)),
      works_in_place_(device.is_cpu && writes_through(context_, compute_)) {
  spread_driver_threads(context_, handle_);
}

std::optional<LoadedJob> Runner::load(const Planner& plan, Profile* profile) {
  LoadedJob loaded = build(plan, device_, profile);
  if (!fits(loaded.job, device_)) {
    return std::nullopt;
  }
  for (Launch& launch : loaded.job.launches) {
    for (Argument& given : launch.arguments) {
      if (auto* constants = std::get_if<argument::Constants>(&given)) {
        std::vector<std::byte> bytes = std::move(constants->bytes);
        loaded.constants.emplace_back(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      bytes.size(), bytes.data());
      }
    }
  }
  return loaded;
}

LoadedJob Runner::build(const Planner& plan, const Device& limits, Profile* profile) {
  LoadedJob built{plan(limits)};
  for (const Launch& launch : built.job.launches) {
    const cl::Kernel& kernel = built.kernels.emplace_back(programs_.kernel_for(launch, profile));
    // A kernel that needs many registers allows fewer items than its device does.
    const std::size_t most_items = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handle_);
    if (static_cast<std::size_t>(launch.variant.work_group.pixels()) > most_items) {
      Device narrowed = limits;
      narrowed.largest_work_group = most_items;
      return build(plan, narrowed, profile);
    }
  }
  return built;
}

void Runner::run(const LoadedJob& loaded, const JobData& data) {
  Execution(*this, loaded, data).run();
}

cl::Buffer Runner::cleared_buffer(std::size_t bytes) {
  cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes);
  compute_.enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes);
  return buffer;
}

std::array<float, 12> Runner::read_range(const cl::Buffer& findings) {
  std::array<float, 12> range{};
  compute_.enqueueReadBuffer(findings, CL_TRUE, 0, sizeof range, range.data());
  return range;
}

} // namespace texel
