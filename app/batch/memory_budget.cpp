#include "batch/memory_budget.hpp"

#include "codec/codec.hpp"

namespace texel::batch {

MemoryBudget::Claim::Claim(MemoryBudget& budget, std::size_t bytes)
    : budget_(budget), bytes_(bytes) {
  check_memory(bytes, budget.limit_);
  std::unique_lock lock(budget.mutex_);
  const std::uint64_t ticket = budget.next_ticket_++;
  budget.changed_.wait(
      lock, [&] { return budget.serving_ == ticket && bytes <= budget.limit_ - budget.held_; });
  budget.held_ += bytes;
  ++budget.serving_;
  budget.changed_.notify_all();
}

MemoryBudget::Claim::~Claim() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.held_ -= bytes_;
  budget_.changed_.notify_all();
}

} // namespace texel::batch
