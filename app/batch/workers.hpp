#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace texel::batch {

/// Repeats `step` on this thread and on others, `count` in all, on each until it returns false. If
/// it throws, the others stop too, and the exception comes out of here.
inline void on_threads(std::size_t count, const std::function<bool()>& step) {
  std::atomic<bool> has_failed = false;
  const auto work = [&] {
    try {
      while (!has_failed && step()) {
      }
    } catch (...) {
      has_failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < count; ++i) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
}

/// Calls `work` with each index below `count`, on up to so many threads.
inline void for_each_index(std::size_t count, int threads,
                           const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> taken = 0;
  on_threads(std::min<std::size_t>(threads, count), [&] {
    const std::size_t index = taken++;
    if (index < count) {
      work(index);
    }
    return index < count;
  });
}

} // namespace texel::batch
