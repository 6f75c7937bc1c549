#pragma once

#include <string>
#include <vector>

namespace texel::trace {

/// Something that one host thread or one device queue did. Times are in milliseconds.
struct Task {
  std::string name;
  std::string stage; ///< What its time counts towards, such as "decode" or "kernel".
  std::string lane;  ///< "thread 1", "compute queue"
  bool on_device = false;
  double start = 0;
  double end = 0;
  std::vector<std::size_t> needs{}; ///< Earlier tasks that must end before it starts.
  std::string file{};
  std::string variant{}; ///< Of a kernel.
  std::size_t bytes = 0; ///< Of a command.
  double waited = 0;     ///< How long a command was free to start before it did.

  double duration() const { return end - start; }
};

using Graph = std::vector<Task>;

/// A graph in Chrome's trace format: a lane for each thread and queue, and an arrow for each need.
std::string to_chrome_trace(const Graph& graph);

/// Its analysis, for a terminal.
std::string to_summary(const Graph& graph);

} // namespace texel::trace
