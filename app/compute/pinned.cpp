#include "compute/pinned.hpp"

#include "core/image_memory.hpp"

#include <algorithm>
#include <bit>

namespace texel {
namespace {

constexpr std::size_t most_pinned_bytes = std::size_t{2} << 30;

} // namespace

/// A buffer that no command uses, and that stays mapped while it lives.
struct PinnedPool::Mapping {
  explicit Mapping(std::size_t size) : bytes(size) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (data != nullptr) {
      clEnqueueUnmapMemObject(queue(), buffer(), data, 0, nullptr, nullptr);
      clFinish(queue());
    }
  }

  std::size_t bytes;
  cl::CommandQueue queue;
  cl::Buffer buffer;
  std::byte* data = nullptr;
};

// Some drivers back each pinned buffer with device memory, so a small card gets a small limit.
PinnedPool::PinnedPool(cl::Context context, const cl::Device& handle, const Device& device)
    : context_(std::move(context)), queue_(context_, handle),
      limit_(std::min(most_pinned_bytes, device.global_memory_bytes / 8)),
      largest_block_(device.largest_allocation_bytes) {}

std::shared_ptr<std::byte> PinnedPool::take(std::size_t bytes, Use use) {
  // In steps of an eighth at most, so that a block also suits an image that is a little larger.
  const auto mapping =
      reserve(in_multiples(bytes, std::max(page_bytes, std::bit_floor(bytes) / 8)), use);
  if (!mapping) {
    return nullptr;
  }
  if (mapping->data == nullptr) {
    try {
      mapping->queue = queue_;
      mapping->buffer =
          cl::Buffer(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, mapping->bytes);
      mapping->data = static_cast<std::byte*>(queue_.enqueueMapBuffer(
          mapping->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, mapping->bytes));
    } catch (const cl::Error&) {
      const std::lock_guard lock(mutex_);
      lent_bytes_ -= mapping->bytes;
      return nullptr;
    }
  }
  std::shared_ptr<std::byte> memory(mapping->data,
                                    [owner = weak_from_this(), mapping](std::byte* /*data*/) {
                                      if (const auto pool = owner.lock()) {
                                        pool->put_back(mapping);
                                      }
                                    });
  const std::lock_guard lock(mutex_);
  lent_[mapping->data] = mapping->bytes;
  return memory;
}

/// An idle mapping, or else room for a new one that is yet to be mapped.
std::shared_ptr<PinnedPool::Mapping> PinnedPool::reserve(std::size_t bytes, Use use) {
  const std::size_t share = use == Use::image ? limit_ / 4 * 3 : limit_;
  std::list<std::shared_ptr<Mapping>> evicted; // Unpinning is slow too, so it follows the lock.
  const std::lock_guard lock(mutex_);
  if (lent_bytes_ + bytes > share || bytes > largest_block_) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(idle_, [&](const auto& idle) {
    return idle->bytes >= bytes && idle->bytes <= std::min(2 * bytes, share - lent_bytes_);
  });
  auto mapping = found != idle_.end() ? *found : std::make_shared<Mapping>(bytes);
  idle_.remove(mapping);
  lent_bytes_ += mapping->bytes;

  auto kept = idle_.begin();
  for (std::size_t total = lent_bytes_; kept != idle_.end() && total + (*kept)->bytes <= limit_;) {
    total += (*kept++)->bytes;
  }
  evicted.splice(evicted.end(), idle_, kept, idle_.end());
  return mapping;
}

void PinnedPool::put_back(const std::shared_ptr<Mapping>& mapping) {
  const std::lock_guard lock(mutex_);
  lent_.erase(mapping->data);
  lent_bytes_ -= mapping->bytes;
  idle_.push_front(mapping);
}

bool PinnedPool::holds(const std::byte* start, std::size_t bytes) const {
  const std::lock_guard lock(mutex_);
  return lies_in(lent_, start, bytes);
}

void PinnedPool::free_idle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

} // namespace texel
