#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace texel::batch {

/// Calls `work` on this thread and on others, `count` in all.
inline void on_threads(std::size_t count, const std::function<void()>& work) {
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
    for (std::size_t index = taken++; index < count; index = taken++) {
      work(index);
    }
  });
}

} // namespace texel::batch
