#pragma once

#include <functional>
#include <string>

namespace texel {

struct ChildOutcome {
  std::string answer;
  /// Empty if the work returned. Otherwise what it threw, "it crashed (Segmentation fault)" or "it
  /// did not finish in 5 s".
  std::string failure;
};

/// Does the work in a copy of this process, which must not have started any threads. With 0
/// `seconds` there is no limit.
ChildOutcome run_in_child(const std::function<std::string()>& work, int seconds = 0);

/// From now on, whatever is written to stdout goes to stderr.
void keep_off_stdout();

} // namespace texel
