#pragma once

#include "trace/graph.hpp"

namespace texel::trace {

struct StageTotal {
  std::string stage;
  std::string resource; ///< The host's threads together, or one device queue.
  double time = 0;
  int tasks = 0;
};

struct Analysis {
  std::vector<StageTotal> stages; ///< In the order that they first appear.
  double work = 0;                ///< The time of all tasks together.
  double span = 0;                ///< The time of the longest chain of needs.
  double elapsed = 0;             ///< From the first start to the last end.
  std::vector<std::size_t> critical_path;

  StageTotal limit;      ///< The largest stage on the busiest resource.
  int limit_lanes = 0;   ///< The most tasks that ran on that resource at once.
  double limit_load = 0; ///< The share of their elapsed time that those lanes worked.
};

Analysis analyse(const Graph& graph);

} // namespace texel::trace
