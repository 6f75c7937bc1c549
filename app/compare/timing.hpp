#pragma once

#include <texel/profile.hpp>

#include <functional>
#include <vector>

namespace texel::compare {

/// Repeated measurements of one thing, in milliseconds.
struct Summary {
  double median = 0;
  double spread = 0; ///< From the lower quartile to the upper.
  int count = 1;
};

/// There must be at least one sample.
Summary summarise(std::vector<double> samples);

/// Whether the medians are within 3%, or within their margins of 2 spread / sqrt(count) together.
bool is_tie(Summary first, Summary second);

/// Does the work once, and hands the profile to the engine if it uses one.
using Trial = std::function<void(Profile&)>;

struct Timing {
  // From START to END of the profiling events.
  Summary upload;
  Summary convert;
  Summary kernel;
  Summary download;
  Summary device; ///< The four together.
  // Of the first command; later ones also wait for those before them.
  Summary queued;    ///< From QUEUED to SUBMIT.
  Summary submitted; ///< From SUBMIT to START.

  Summary wall; ///< The whole trial, on the host's clock.
  int repeats = 0;
  std::size_t kernel_bytes = 0; ///< The least that the kernels read plus write.
  /// The events cannot be right: they take longer than the host waited, or a small part of it.
  bool clocks_disagree = false;
};

struct Repeats {
  int least = 5;
  int most = 25;
  double budget_ms = 100; ///< A trial is repeated beyond `least` until it has taken this long.
};

/// Times the trials in turns, in a new order each round, so that a change in the machine's load or
/// clock falls on all alike. Run each once beforehand: a first run may compile.
std::vector<Timing> time_in_turns(const std::vector<Trial>& trials, const Repeats& repeats = {});

/// How long `work` takes on the host's clock.
double wall_milliseconds(const std::function<void()>& work);

/// One run of a trial.
struct Lap {
  Profile profile;
  double wall_ms = 0;
};

/// There must be at least one lap.
Timing summarise(const std::vector<Lap>& laps);

} // namespace texel::compare
