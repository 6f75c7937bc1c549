#pragma once

#include <texel/image.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace texel {

/// Copies pixels on several threads, since a GPU's link carries what five of them can copy. The
/// threads start with the first large copy.
class Copier {
public:
  Copier() = default;
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;
  ~Copier();

  /// As `copy_pixels`. A caller that finds the helpers busy copies alone.
  void copy(View source, MutableView target);

private:
  void start_helpers();
  void help();
  bool copy_a_piece();

  std::mutex in_use_;
  std::vector<std::thread> helpers_;
  // These stay as they are while any piece is unfinished.
  View source_;
  MutableView target_;
  int piece_rows_ = 0;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;

  std::mutex sleeping_;
  std::condition_variable woken_;
  bool is_ending_ = false;
};

} // namespace texel
