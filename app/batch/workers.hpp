#pragma once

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

} // namespace texel::batch
