#pragma once

#include "compute/opencl.hpp"

#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace texel {

/// Host memory that the driver allocated, and so can pin for fast transfers. Pinning takes longer
/// than many transfers, so blocks are reused. The system cannot page them out, so they are limited.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
public:
  /// Images, which callers may hold for ever, leave some of the limit to staging.
  enum class Use : std::uint8_t { image, staging };

  PinnedPool(cl::Context context, const cl::Device& handle, const Device& device);

  /// Null at the limit, or if the driver refuses. The memory may outlast the pool.
  std::shared_ptr<std::byte> take(std::size_t bytes, Use use);
  /// Whether a stretch of memory lies in what `take` gave.
  bool holds(const std::byte* start, std::size_t bytes) const;
  void free_idle();

private:
  struct Mapping;
  std::shared_ptr<Mapping> reserve(std::size_t bytes, Use use);
  void put_back(const std::shared_ptr<Mapping>& mapping);

  cl::Context context_;
  cl::CommandQueue queue_; ///< Its own, so that mapping waits for no transfer.
  std::size_t limit_;
  std::size_t largest_block_;

  mutable std::mutex mutex_;
  std::list<std::shared_ptr<Mapping>> idle_;     ///< The most recently used first.
  std::map<const std::byte*, std::size_t> lent_; ///< Each start, and its size.
  std::size_t lent_bytes_ = 0;
};

} // namespace texel
