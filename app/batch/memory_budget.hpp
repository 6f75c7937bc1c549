#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace texel::batch {

/// The bytes that the files in flight may hold between them.
class MemoryBudget {
public:
  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  std::size_t limit() const { return limit_; }

  /// Holds part of a budget while it lives.
  class Claim {
  public:
    /// Waits its turn and for room. Throws an Error that names `--memory` if it could never fit.
    Claim(MemoryBudget& budget, std::size_t bytes);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

  private:
    MemoryBudget& budget_;
    std::size_t bytes_;
  };

private:
  const std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t held_ = 0;
  // First come, first served, or small files would starve a large one.
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
};

} // namespace texel::batch
