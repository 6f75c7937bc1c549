#include "compute/copier.hpp"

#include "platform/affinity.hpp"

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t piece_bytes = 128 << 10;
constexpr std::size_t most_copying_threads = 8;
/// A transfer's chunks follow each other sooner than a thread can sleep and wake.
constexpr std::chrono::microseconds longest_vigil{300};

} // namespace

Copier::~Copier() {
  {
    const std::lock_guard lock(sleeping_);
    is_ending_ = true;
  }
  woken_.notify_all();
  for (std::thread& helper : helpers_) {
    helper.join();
  }
}

void Copier::copy(View source, MutableView target) {
  std::unique_lock turn(in_use_, std::defer_lock);
  if (source.shape.bytes() < 4 * piece_bytes || !turn.try_lock()) {
    copy_pixels(source, target);
    return;
  }
  start_helpers();
  source_ = source;
  target_ = target;
  piece_rows_ = static_cast<int>(std::max<std::size_t>(1, piece_bytes / source.shape.row_bytes()));
  unfinished_ = (source.shape.size.height + piece_rows_ - 1) / piece_rows_;
  {
    const std::lock_guard lock(sleeping_);
    unclaimed_ = unfinished_.load();
  }
  woken_.notify_all();
  while (unfinished_ > 0) {
    if (!copy_a_piece()) {
      std::this_thread::yield();
    }
  }
}

void Copier::start_helpers() {
  if (!helpers_.empty()) {
    return;
  }
  const std::size_t allowed = allowed_cores().size();
  const std::size_t cores = allowed > 0 ? allowed : std::thread::hardware_concurrency();
  try {
    while (helpers_.size() + 1 < std::min(cores, most_copying_threads)) {
      helpers_.emplace_back(&Copier::help, this);
    }
  } catch (const std::system_error&) {
    return; // Fewer will do.
  }
}

void Copier::help() {
  using Clock = std::chrono::steady_clock;
  for (;;) {
    for (auto last_work = Clock::now(); Clock::now() - last_work < longest_vigil;) {
      if (copy_a_piece()) {
        last_work = Clock::now();
      } else {
        std::this_thread::yield();
      }
    }
    std::unique_lock lock(sleeping_);
    woken_.wait(lock, [this] { return is_ending_ || unclaimed_ > 0; });
    if (is_ending_) {
      return;
    }
  }
}

bool Copier::copy_a_piece() {
  int left = unclaimed_;
  while (left > 0 && !unclaimed_.compare_exchange_weak(left, left - 1)) {
  }
  if (left == 0) {
    return false;
  }
  const int first = (left - 1) * piece_rows_;
  const int rows = std::min(piece_rows_, source_.shape.size.height - first);
  copy_pixels(source_.rows(first, rows), target_.rows(first, rows));
  --unfinished_;
  return true;
}

} // namespace texel
