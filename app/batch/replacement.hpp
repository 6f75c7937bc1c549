#pragma once

// What it would mean for a result to take its input's place.

#include "batch/job.hpp"

namespace texel::batch {

struct Verdict {
  bool changes_file = false;
  bool transcodes =
      false; ///< The pixel data can be copied, where coding it again would lose something.
  std::vector<std::string> lost_parts; ///< Each name once.
};

/// Goes by the headers of every frame. `first` is surveyed, and at the recipe's first frame.
Verdict judge_replacement(const Job& job, const Decoder& first,
                          const std::function<Pipeline(int frame)>& asked_of, const Target& target,
                          const Recipe& recipe);

} // namespace texel::batch
