#include "compute/runner.hpp"

#include "compute/driver_threads.hpp"
#include "compute/execution.hpp"
#include "core/image_memory.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

using Company = MemoryPool::Company;

/// A smaller image is copied in no time, and is not worth a call to the driver.
constexpr std::size_t least_pinned_bytes = 64 << 10;

/// NVIDIA's driver says the same of a kernel that crashed, so a small submission takes it for that.
bool may_fit_in_parts(const cl::Error& error, const Submission& submission) {
  return error.err() != CL_OUT_OF_RESOURCES ||
         std::ranges::any_of(submission.surfaces,
                             [](const Surface& surface) { return surface.bytes() > 1 << 20; });
}

/// A driver puts each local argument at a multiple of its type's size, after the kernel's own.
std::size_t local_bytes_of(const Launch& launch, const BuiltKernel& kernel) {
  std::size_t bytes = kernel.own_local_bytes;
  for (const Argument& given : launch.arguments) {
    if (const auto* local = std::get_if<argument::LocalMemory>(&given.value)) {
      bytes = in_multiples(bytes, sizeof(cl_float4)) + local->bytes;
    }
  }
  return bytes;
}

} // namespace

Runner::Runner(const Device& device)
    : device_(device), handle_(handle_of(device)), context_(handle_),
      compute_(context_, handle_, CL_QUEUE_PROFILING_ENABLE),
      upload_(context_, handle_, CL_QUEUE_PROFILING_ENABLE),
      download_(context_, handle_, CL_QUEUE_PROFILING_ENABLE), programs_(context_, handle_),
      pool_(context_, device.global_memory_bytes),
      pinned_(std::make_shared<PinnedPool>(context_, handle_, device)),
      writes_in_place_(device.is_cpu && writes_in_place(handle_)) {
  spread_driver_threads(context_, handle_);
}

/// Tries once more if there is no memory, with all else out of the way.
template <typename Allocate> auto Runner::insisting(const Allocate& allocate) {
  try {
    return allocate();
  } catch (const cl::Error& error) {
    if (!is_out_of_memory(error)) {
      throw;
    }
  }
  free_spare_memory();
  {
    const MemoryPool::Lease others_are_done(pool_, {}, Company::alone);
  }
  return allocate();
}

void Runner::free_spare_memory() {
  pinned_->free_idle();
  const std::lock_guard lock(growing_scratch_);
  scratch_.reset();
}

std::optional<Loaded> Runner::load(const Planner& plan, Profile* profile) {
  Loaded loaded = build(plan, device_, profile);
  if (!fits(loaded.submission, device_)) {
    return std::nullopt;
  }
  loaded.usages.resize(loaded.submission.surfaces.size());
  if (loaded.submission.output) {
    loaded.usages[loaded.submission.output->index].is_written = true;
  }
  for (Launch& launch : loaded.submission.launches) {
    for (Argument& given : launch.arguments) {
      if (auto* constants = std::get_if<argument::Constants>(&given.value)) {
        std::vector<std::byte> bytes = std::move(constants->bytes);
        loaded.constants.push_back(insisting([&, side = constants->cube_side]() -> cl::Memory {
          constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
          if (side > 0) {
            return cl::Image3D(context_, flags, {CL_RGBA, CL_FLOAT}, side, side, side, 0, 0,
                               bytes.data());
          }
          return cl::Buffer(context_, flags, bytes.size(), bytes.data());
        }));
      } else if (const auto* surface = std::get_if<SurfaceId>(&given.value)) {
        loaded.usages[surface->index].only_in_strips &= launch.variant.schedule == Schedule::strip;
      } else if (const auto* wanted = std::get_if<argument::Scratch>(&given.value)) {
        loaded.scratch_bytes = std::max(loaded.scratch_bytes, wanted->bytes);
      }
    }
  }
  return loaded;
}

Loaded Runner::build(const Planner& plan, const Device& limits, Profile* profile) {
  Loaded built{plan(limits)};
  for (const Launch& launch : built.submission.launches) {
    const BuiltKernel kernel = programs_.kernel_for(launch, profile);
    // A kernel that needs many registers allows fewer items than its device does.
    if (static_cast<std::size_t>(launch.variant.work_group.pixels()) > kernel.most_items) {
      Device narrowed = limits;
      narrowed.largest_work_group = kernel.most_items;
      return build(plan, narrowed, profile);
    }
    const std::size_t available = device_.local_memory_bytes;
    if (const std::size_t needed = local_bytes_of(launch, kernel); needed > available) {
      // The plan may not have used all that it was offered, so what is held back keeps doubling.
      const std::size_t held_back =
          std::max(needed - available, 2 * (available - limits.local_memory_bytes));
      if (held_back >= available) {
        throw UnsupportedError(
            fmt::format("{} needs {} bytes of local memory as {}, and the device has {}",
                        launch.label, needed, to_string(launch.variant), available));
      }
      Device narrowed = limits;
      narrowed.local_memory_bytes = available - held_back;
      return build(plan, narrowed, profile);
    }
    built.kernels.push_back(kernel.kernel);
  }
  return built;
}

// Many drivers allocate only when a command first needs the memory, so the whole submission is
// retried.
bool Runner::run(const Loaded& loaded, const RunData& data) {
  for (const Company company : {Company::any, Company::alone}) {
    bool is_repeatable = true;
    try {
      Execution(*this, loaded, data).run(company, is_repeatable);
      return true;
    } catch (const cl::Error& error) {
      if (!is_out_of_memory(error) || !is_repeatable ||
          (company == Company::alone && !may_fit_in_parts(error, loaded.submission))) {
        throw;
      }
    }
    free_spare_memory();
  }
  return false;
}

std::shared_ptr<const Block> Runner::scratch(std::size_t bytes, Company company) {
  if (bytes == 0) {
    return nullptr;
  }
  const std::lock_guard lock(growing_scratch_);
  if (!scratch_ || scratch_->bytes < bytes) {
    scratch_.reset();
    auto larger = pool_.keep(Block::of(bytes), company);
    compute_.enqueueFillBuffer(cl::Buffer(larger->memory(), true), cl_uint{0}, 0,
                               scratch_header_bytes);
    scratch_ = std::move(larger);
  }
  return scratch_;
}

Image Runner::allocate(Shape shape) {
  const bool pays = !device_.shares_host_memory && shape.bytes() >= least_pinned_bytes;
  auto pinned = pays ? pinned_->take(shape.bytes(), PinnedPool::Use::image) : nullptr;
  return pinned ? Image::holding(shape, std::move(pinned)) : Image(shape);
}

std::shared_ptr<const Block> Runner::keep(const Surface& surface,
                                          MemoryPool::Afterwards afterwards) {
  return insisting([&] { return pool_.keep(Block::of(surface), Company::any, afterwards); });
}

cl::Buffer Runner::cleared_buffer(std::size_t bytes) {
  return insisting([&] {
    cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes);
    compute_.enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes);
    return buffer;
  });
}

} // namespace texel
