#pragma once

#include "compute/opencl.hpp"
#include "plan/storage.hpp"

#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace texel {

/// A memory object, and for staging memory the host address that it is mapped at.
struct Block {
  cl::Memory memory;
  std::byte* mapped = nullptr;
};

/// Reuses memory objects, since a fresh one costs more in page faults than a filter costs to run.
/// A block returns when its last owner lets go, which must be after its commands have finished.
class MemoryPool {
public:
  MemoryPool(cl::Context context, cl::CommandQueue queue, std::size_t idle_limit);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  std::shared_ptr<Block> for_surface(const Surface& surface);
  std::shared_ptr<Block> buffer(std::size_t bytes);
  /// Host memory that the driver allocated, and so can pin for fast transfers.
  std::shared_ptr<Block> staging(std::size_t bytes);

  /// Memory that no pool owns.
  cl::Memory allocate(const Surface& surface) const;

private:
  struct Entry {
    Block block;
    std::size_t bytes = 0;
    std::optional<Surface> image;
  };
  template <typename Make> std::shared_ptr<Block> take(Entry wanted, bool staged, const Make& make);
  void trim_to(std::size_t limit);

  cl::Context context_;
  cl::CommandQueue queue_;
  std::size_t idle_limit_;
  std::mutex mutex_;
  std::list<Entry> idle_; ///< The most recently used first.
  std::size_t idle_bytes_ = 0;
};

} // namespace texel
