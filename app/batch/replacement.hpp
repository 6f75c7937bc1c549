#pragma once

// What it would mean for a result to take its input's place.

#include "batch/job.hpp"

namespace texel::batch {

struct Verdict {
  bool changes_file = false;
  std::vector<std::string> lost_parts; ///< Each name once.
};

/// Goes by the headers of every frame. `first` is surveyed, and at the recipe's first frame.
Verdict judge_replacement(const Job& job, const Decoder& first, const Pipeline& asked,
                          const Target& target, const Recipe& recipe);

/// Whether the pixel data can be copied, where decoding and encoding it would lose something.
bool can_transcode(const Decoder& decoder, const Pipeline& asked, const Target& target,
                   const Recipe& recipe);

void add_once(std::vector<std::string>& names, const std::string& name);

/// "a gain map, a video and IPTC"
std::string listed(const std::vector<std::string>& names);

} // namespace texel::batch
