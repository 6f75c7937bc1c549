#include "compute/memory.hpp"

#include <algorithm>

namespace texel {

MemoryPool::MemoryPool(cl::Context context, cl::CommandQueue queue, std::size_t idle_limit)
    : context_(std::move(context)), queue_(std::move(queue)), idle_limit_(idle_limit) {}

MemoryPool::~MemoryPool() {
  trim_to(0);
  clFinish(queue_());
}

void MemoryPool::trim_to(std::size_t limit) {
  for (; idle_bytes_ > limit; idle_.pop_back()) {
    const Block& block = idle_.back().block;
    if (block.mapped != nullptr) {
      clEnqueueUnmapMemObject(queue_(), block.memory(), block.mapped, 0, nullptr, nullptr);
      clFlush(queue_());
    }
    idle_bytes_ -= idle_.back().bytes;
  }
}

template <typename Make>
std::shared_ptr<Block> MemoryPool::take(Entry wanted, bool staged, const Make& make) {
  const auto taken = std::make_shared<std::list<Entry>>();
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(idle_, [&](const Entry& entry) {
      return entry.image == wanted.image && (entry.block.mapped != nullptr) == staged &&
             entry.bytes >= wanted.bytes && entry.bytes <= 2 * wanted.bytes;
    });
    if (found != idle_.end()) {
      idle_bytes_ -= found->bytes;
      taken->splice(taken->end(), idle_, found);
    }
  }
  if (taken->empty()) {
    wanted.block = make();
    taken->push_back(std::move(wanted));
  }
  return {&taken->front().block, [this, taken](Block* /*block*/) {
            const std::lock_guard lock(mutex_);
            idle_bytes_ += taken->front().bytes;
            idle_.splice(idle_.begin(), *taken);
            trim_to(idle_limit_);
          }};
}

cl::Memory MemoryPool::allocate(const Surface& surface) const {
  if (surface.storage.kind != Storage::Kind::image) {
    return cl::Buffer(context_, CL_MEM_READ_WRITE, surface.bytes());
  }
  constexpr std::array<cl_channel_type, 4> types = {CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT,
                                                    CL_HALF_FLOAT};
  return cl::Image2D(context_, CL_MEM_READ_WRITE,
                     {CL_RGBA, types.at(static_cast<std::size_t>(surface.storage.sample))},
                     surface.size.width, surface.size.height);
}

std::shared_ptr<Block> MemoryPool::for_surface(const Surface& surface) {
  if (surface.storage.kind != Storage::Kind::image) {
    return buffer(surface.bytes());
  }
  return take({.bytes = surface.bytes(), .image = surface}, false,
              [&] { return Block{allocate(surface)}; });
}

std::shared_ptr<Block> MemoryPool::buffer(std::size_t bytes) {
  return take({.bytes = bytes}, false,
              [&] { return Block{cl::Buffer(context_, CL_MEM_READ_WRITE, bytes)}; });
}

std::shared_ptr<Block> MemoryPool::staging(std::size_t bytes) {
  return take({.bytes = bytes}, true, [&] {
    const cl::Buffer pinned(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    void* mapped = queue_.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    return Block{pinned, static_cast<std::byte*>(mapped)};
  });
}

} // namespace texel
