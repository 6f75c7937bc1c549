#include "report/table.hpp"
#include "trace/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace texel::trace {
namespace {

using report::three_digits;

std::string stage_table(const Analysis& analysis) {
  report::Table table{{{"stage"}, {"runs on"}, {"tasks", true}, {"ms", true}, {"of work", true}}};
  for (const StageTotal& total : analysis.stages) {
    table.rows.push_back({total.stage, total.resource, std::to_string(total.tasks),
                          fmt::format("{:.2f}", total.time),
                          fmt::format("{:.0f}%", 100 * total.time / analysis.work)});
  }
  return report::to_text(table);
}

/// By stage, since a streamed image's path has thousands of tasks.
std::string path_text(const Graph& graph, const Analysis& analysis) {
  std::vector<std::pair<std::string, double>> stages;
  for (const std::size_t index : analysis.critical_path) {
    const Task& task = graph[index];
    const auto found = std::find_if(stages.begin(), stages.end(),
                                    [&](const auto& stage) { return stage.first == task.stage; });
    (found != stages.end() ? *found : stages.emplace_back(task.stage, 0)).second += task.duration();
  }
  std::string text;
  for (const auto& [stage, time] : stages) {
    text += fmt::format("{}{} {:.2f}", text.empty() ? "" : ", ", stage, time);
  }
  return fmt::format("{}: {} ms", graph[analysis.critical_path.front()].file, text);
}

std::string limit_text(const Analysis& analysis) {
  const StageTotal& limit = analysis.limit;
  const std::string lanes = limit.resource == "host"
                                ? fmt::format("{} host thread{}", analysis.limit_lanes,
                                              analysis.limit_lanes > 1 ? "s" : "")
                                : "the " + limit.resource;
  return fmt::format("{}, the largest stage on {} (busy {:.0f}% of the time)", limit.stage, lanes,
                     100 * analysis.limit_load);
}

} // namespace

std::string to_summary(const Graph& graph) {
  const Analysis analysis = analyse(graph);
  if (analysis.work <= 0) {
    return "There is nothing to profile: no file was converted.\n";
  }
  double waited = 0;
  for (const Task& task : graph) {
    waited += task.waited;
  }
  std::string text = stage_table(analysis) + "\n";
  const auto line = [&text](std::string_view name, const std::string& value) {
    text += report::wrapped_text(value, fmt::format("{:<15}", name));
  };
  line("work", three_digits(analysis.work) + " ms, all tasks together");
  line("span",
       three_digits(analysis.span) + " ms, the longest chain of tasks that need each other");
  line("work/span", three_digits(analysis.work / analysis.span) +
                        ", the most that overlapping these tasks could gain");
  line("elapsed", three_digits(analysis.elapsed) + " ms");
  line("overlap", three_digits(analysis.work / analysis.elapsed) + " achieved, as work/elapsed");
  line("queueing", three_digits(waited) + " ms of commands waiting for the device or its compiler");
  line("critical path", path_text(graph, analysis));
  line("limited by", limit_text(analysis));
  return text;
}

} // namespace texel::trace
