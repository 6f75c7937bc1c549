#pragma once

#include "compare/results.hpp"

namespace texel::compare {

/// Two variants of one operation that differ in one thing.
struct Pair {
  std::string operation;
  const Row& first;
  const Row& second;
  Summary Timing::* time = &Timing::kernel;

  Summary first_ms() const { return first.timing.*time; }
  Summary second_ms() const { return second.timing.*time; }
  Result result() const { return judge(first_ms(), second_ms()); }
};

struct Finding {
  std::string topic; ///< For programs, such as "image-vs-buffer".
  std::string title;
  std::string text;
  std::vector<Pair> pairs{};

  std::string sentence() const { return title + ": " + text; }
};

/// It refers to the results that it was drawn from.
struct Conclusions {
  /// For programs: "image", "buffer", "depends", "tie" or "too noisy"; empty without both kinds.
  std::string answer{};
  std::string headline{};
  /// The first holds the pairs that the answer rests on, if there is an answer.
  std::vector<Finding> verdict{};
  std::vector<std::string> warnings{}; ///< What makes the figures less than they seem.
  std::vector<Finding> findings{};     ///< Only those that something was measured for.
};

Conclusions conclude(const DeviceResults& results);

} // namespace texel::compare
