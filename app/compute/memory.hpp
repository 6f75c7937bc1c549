#pragma once

#include "compute/opencl.hpp"
#include "plan/storage.hpp"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace texel {

/// A buffer or an image object on the device.
struct Block {
  static Block of(std::size_t bytes);
  static Block of(const Surface& surface);

  std::size_t bytes = 0;
  std::optional<Surface> image{};
  cl::Memory memory{}; ///< Null in a block that is only asked for.
};

/// All the device memory of an engine, within one budget. It reuses memory objects, since a fresh
/// one costs more in page faults than a filter costs to run.
class MemoryPool {
public:
  /// With `alone`, a lease waits for all others to end, frees every idle block and keeps later
  /// leases waiting.
  enum class Company : std::uint8_t { any, alone };

  /// One submission's blocks. It takes them all at once, so submissions that wait hold nothing that
  /// others need.
  class Lease {
  public:
    /// Waits its turn and for room. Throws a cl::Error, as a driver does, if there can be none.
    Lease(MemoryPool& pool, std::list<Block> wanted, Company company);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    /// The commands that use the blocks must have finished.
    ~Lease();

    /// In the order that they were asked for.
    const std::list<Block>& blocks() const { return blocks_; }

  private:
    friend class MemoryPool;
    explicit Lease(MemoryPool& pool) : pool_(pool) {}

    MemoryPool& pool_;
    std::list<Block> blocks_;
    bool is_granted_ = false;
    // Not always 0: in a wheel, each library has its own C++ runtime, and their counts drift.
    int exceptions_at_start_ = std::uncaught_exceptions();
  };

  MemoryPool(cl::Context context, std::size_t device_bytes);

  /// Only a block that is freed may outlast the pool.
  enum class Afterwards : std::uint8_t { freed, reused };

  /// A block that outlasts submissions. No lease waits for it to be let go.
  std::shared_ptr<const Block> keep(Block wanted, Company company,
                                    Afterwards afterwards = Afterwards::freed);

private:
  void grant(Lease& lease, Company company);
  cl::Memory allocate(const Block& block) const;
  void leave_idle(std::list<Block>& blocks);
  void trim_to(std::size_t limit);

  cl::Context context_;
  std::size_t device_bytes_;
  std::shared_ptr<std::atomic<std::size_t>> kept_bytes_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Block> idle_; ///< The most recently used first.
  std::size_t leased_bytes_ = 0;
  int leases_ = 0;
  Company company_ = Company::any; ///< That of the latest lease.
  // First come, first served, or small submissions would starve a large one.
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
};

} // namespace texel
