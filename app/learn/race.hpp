#pragma once

// Timing several ways to do one thing, and saying who won.

#include "compare/timing.hpp"
#include "compute/opencl.hpp"
#include "report/html.hpp"

namespace texel::learn {

struct Entrant {
  std::string name;
  /// Enqueues the work once, and returns the events whose times add up to it.
  std::function<std::vector<cl::Event>()> enqueue;
};

struct Timed {
  std::string name;
  compare::Summary time;
};

/// Runs each trial once untimed, since a first launch may compile, and then all in turns.
std::vector<compare::Timing> warm_and_time(const std::vector<compare::Trial>& trials);

/// The time on the device of each entrant, in their order.
std::vector<Timed> race(const std::vector<Entrant>& entrants);

const Timed& fastest(std::span<const Timed> times);
const Timed& slowest(std::span<const Timed> times);

report::Html time_bars(std::span<const Timed> times);

/// "B (1.00 ms) was 2.0 times as fast as A (2.00 ms)", or that they tied.
std::string outcome(const Timed& first, const Timed& second);

/// "0.0123 ms"
std::string in_ms(double milliseconds);

} // namespace texel::learn
