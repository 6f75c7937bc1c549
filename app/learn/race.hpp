#pragma once

// Timing several ways to do one thing, and saying who won.

#include "compare/timing.hpp"
#include "compute/opencl.hpp"
#include "learn/lesson.hpp"

namespace texel::learn {

struct Entrant {
  std::string name;
  std::string kernel; ///< Whose checks decide whether it may win.
  /// Enqueues the work once, and returns the events whose times add up to it.
  std::function<std::vector<cl::Event>()> enqueue;
};

struct Timed {
  std::string name;
  compare::Summary time;
  bool is_right = true; ///< A wrong answer wins no race, however soon it comes.
};

/// Runs each trial once untimed, since a first launch may compile, and then all in turns.
std::vector<compare::Timing> warm_and_time(const std::vector<compare::Trial>& trials);

/// The time on the device of each entrant, in their order. Check them first.
std::vector<Timed> race(const std::vector<Entrant>& entrants, const Results& results);

/// Of those that are right, if any is.
const Timed& fastest(std::span<const Timed> times);
const Timed& slowest(std::span<const Timed> times);

/// "1.00 ms", or "1.00 ms, but wrong".
std::string bar_remark(const Timed& timed);
report::Html time_bars(std::span<const Timed> times);

/// "B (1.00 ms) was 2.0 times as fast as A (2.00 ms)", or that they tied, or which is wrong.
std::string outcome(const Timed& first, const Timed& second);

/// "0.0123 ms"
std::string in_ms(double milliseconds);

} // namespace texel::learn
