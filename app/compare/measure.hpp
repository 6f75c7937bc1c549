#pragma once

#include "compare/checker.hpp"

namespace texel::compare {

/// Times a trial for each of the measurement's rows, in turns with a plain copy of `bytes` read
/// and written, and ranks them.
void time_and_rank(Measurement& measurement, std::vector<Trial> trials, std::size_t bytes,
                   const Engine& engine, const Repeats& repeats);

/// How long commands that were free to start did not.
double idle_milliseconds(const Profile& profile);

/// Measures variants of one pipeline on one image. All that it is given must outlive it.
class Bench {
public:
  Bench(const Engine& engine, const Pipeline& pipeline, View source, const Repeats& repeats);

  /// Runs and checks each variant once, then times them in turns with a plain copy. Variants that
  /// come to the same count once. Throws a UsageError if a user's kernel does not compile.
  /// `advance` hears what share of the work is done.
  Measurement measure(
      const std::vector<Variant>& variants,
      const std::function<void(double)>& advance = [](double) {}) const;
  std::vector<Baseline> baselines() const;

private:
  Row first_run(const Variant& variant, Image& result) const;

  const Engine& engine_;
  const Pipeline& pipeline_;
  View source_;
  Repeats repeats_;
  Checker checker_;
};

} // namespace texel::compare
