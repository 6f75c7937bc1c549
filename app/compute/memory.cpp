#include "compute/memory.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace texel {
namespace {

constexpr std::size_t most_idle_bytes = std::size_t{1} << 30;

std::size_t bytes_in(const std::list<Block>& blocks) {
  return std::accumulate(blocks.begin(), blocks.end(), std::size_t{0},
                         [](std::size_t sum, const Block& block) { return sum + block.bytes; });
}

} // namespace

Block Block::of(std::size_t bytes) { return {bytes}; }

Block Block::of(const Surface& surface) {
  return surface.storage.kind == Storage::Kind::image ? Block{surface.bytes(), surface}
                                                      : of(surface.allocated_bytes());
}

// Delegates, so that the destructor runs if an allocation fails.
MemoryPool::Lease::Lease(MemoryPool& pool, std::list<Block> wanted, Company company) : Lease(pool) {
  blocks_ = std::move(wanted);
  pool.grant(*this, company);
  for (Block& block : blocks_) {
    if (block.memory() == nullptr) {
      block.memory = pool.allocate(block);
    }
  }
}

MemoryPool::Lease::~Lease() {
  if (!is_granted_) {
    return;
  }
  const std::lock_guard lock(pool_.mutex_);
  pool_.leased_bytes_ -= bytes_in(blocks_);
  --pool_.leases_;
  if (std::uncaught_exceptions() > exceptions_at_start_) {
    blocks_.clear(); // The driver may have found no memory for them.
  } else if (!blocks_.empty()) {
    pool_.leave_idle(blocks_);
  }
  pool_.changed_.notify_all();
}

MemoryPool::MemoryPool(cl::Context context, std::size_t device_bytes)
    : context_(std::move(context)), device_bytes_(device_bytes),
      kept_bytes_(std::make_shared<std::atomic<std::size_t>>(0)) {}

void MemoryPool::grant(Lease& lease, Company company) {
  // The rest is for the driver and the display, and only a submission that runs alone may reach
  // into it.
  const std::size_t budget = device_bytes_ / 4 * 3;
  const std::size_t wanted = bytes_in(lease.blocks_);
  const auto total = [&] { return *kept_bytes_ + leased_bytes_ + wanted; };

  std::unique_lock lock(mutex_);
  const std::uint64_t ticket = next_ticket_++;
  changed_.wait(lock, [&] {
    const bool may_join = company == Company::any && company_ == Company::any && total() <= budget;
    return serving_ == ticket && (leases_ == 0 || may_join);
  });
  ++serving_;
  changed_.notify_all();
  if (total() > device_bytes_) {
    throw cl::Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the engine's budget");
  }
  if (company == Company::alone) {
    idle_.clear();
  }

  std::size_t room = budget - std::min(budget, total());
  for (Block& block : lease.blocks_) {
    const auto found = std::ranges::find_if(idle_, [&](const Block& idle) {
      return idle.image == block.image && idle.bytes >= block.bytes &&
             idle.bytes - block.bytes <= std::min(block.bytes, room);
    });
    if (found != idle_.end()) {
      room -= found->bytes - block.bytes;
      block = std::move(*found);
      idle_.erase(found);
    }
  }
  trim_to(room);
  leased_bytes_ += bytes_in(lease.blocks_);
  ++leases_;
  company_ = company;
  lease.is_granted_ = true;
}

std::shared_ptr<const Block> MemoryPool::keep(Block wanted, Company company,
                                              Afterwards afterwards) {
  Lease lease(*this, {std::move(wanted)}, company);
  const std::lock_guard lock(mutex_);
  const std::size_t bytes = bytes_in(lease.blocks_);
  leased_bytes_ -= bytes;
  *kept_bytes_ += bytes;
  return {new Block(std::exchange(lease.blocks_, {}).front()),
          [kept_bytes = kept_bytes_, bytes,
           pool = afterwards == Afterwards::reused ? this : nullptr](const Block* block) {
            if (pool != nullptr) {
              const std::lock_guard returning(pool->mutex_);
              std::list returned{*block};
              pool->leave_idle(returned);
            }
            delete block;
            *kept_bytes -= bytes;
          }};
}

void MemoryPool::leave_idle(std::list<Block>& blocks) {
  idle_.splice(idle_.begin(), blocks);
  trim_to(std::min(most_idle_bytes, device_bytes_ / 4));
}

void MemoryPool::trim_to(std::size_t limit) {
  for (std::size_t bytes = bytes_in(idle_); bytes > limit; idle_.pop_back()) {
    bytes -= idle_.back().bytes;
  }
}

cl::Memory MemoryPool::allocate(const Block& block) const {
  if (!block.image) {
    return cl::Buffer(context_, CL_MEM_READ_WRITE, block.bytes);
  }
  constexpr std::array<cl_channel_type, 4> types = {CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT,
                                                    CL_HALF_FLOAT};
  const auto& [storage, size] = *block.image;
  return cl::Image2D(context_, CL_MEM_READ_WRITE,
                     {CL_RGBA, types.at(static_cast<std::size_t>(storage.sample))}, size.width,
                     size.height);
}

} // namespace texel
