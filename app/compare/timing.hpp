#pragma once

#include <texel/profile.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace texel::compare {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Repeated measurements of one thing, in milliseconds.
struct Summary {
  double median = 0;
  double spread = 0; ///< From the lower quartile to the upper.
  int count = 5;
  std::optional<Interval> bounds{}; ///< From the samples, if they are known.

  /// Holds the true median about 19 times in 20.
  Interval interval() const;
};

/// There must be at least one sample.
Summary summarise(std::vector<double> samples);

enum class Result : std::uint8_t { first_wins, second_wins, tie, too_noisy };

/// A win is a lead of 5% with intervals that are apart. A tie is no win, with intervals so narrow
/// that neither can lead by 10%. All else is too noisy to tell, as are fewer than three runs.
Result judge(Summary first, Summary second);

/// Whether `judge` finds either to be faster.
bool has_winner(Summary first, Summary second);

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
  /// After that, trials that are too noisy to tell apart may take this much longer in all.
  double patience_ms = 0;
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
