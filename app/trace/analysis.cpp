#include "trace/analysis.hpp"

#include <algorithm>
#include <map>

namespace texel::trace {
namespace {

std::string resource_of(const Task& task) { return task.on_device ? task.lane : "host"; }

std::vector<StageTotal> stage_totals(const Graph& graph) {
  std::vector<StageTotal> totals;
  for (const Task& task : graph) {
    const auto found = std::find_if(totals.begin(), totals.end(), [&](const StageTotal& total) {
      return total.stage == task.stage && total.resource == resource_of(task);
    });
    StageTotal& total = found != totals.end()
                            ? *found
                            : totals.emplace_back(StageTotal{task.stage, resource_of(task)});
    total.time += task.duration();
    ++total.tasks;
  }
  return totals;
}

void find_critical_path(const Graph& graph, Analysis& analysis) {
  std::vector<double> chain(graph.size()); // The longest that ends with each task.
  const auto longest_need = [&chain](const Task& task) {
    return *std::max_element(task.needs.begin(), task.needs.end(),
                             [&](std::size_t a, std::size_t b) { return chain[a] < chain[b]; });
  };
  for (std::size_t i = 0; i < graph.size(); ++i) {
    chain[i] = graph[i].duration() + (graph[i].needs.empty() ? 0 : chain[longest_need(graph[i])]);
  }
  std::vector<std::size_t>& path = analysis.critical_path;
  path.push_back(std::max_element(chain.begin(), chain.end()) - chain.begin());
  analysis.span = chain[path.back()];
  while (!graph[path.back()].needs.empty()) {
    path.push_back(longest_need(graph[path.back()]));
  }
  std::reverse(path.begin(), path.end());
}

int most_at_once(const Graph& graph, const std::string& resource) {
  std::vector<std::pair<double, int>> changes;
  for (const Task& task : graph) {
    if (resource_of(task) == resource) {
      changes.insert(changes.end(), {{task.start, 1}, {task.end, -1}});
    }
  }
  std::sort(changes.begin(), changes.end());
  int running = 0;
  int most = 1;
  for (const auto& change : changes) {
    most = std::max(most, running += change.second);
  }
  return most;
}

void find_limit(const Graph& graph, Analysis& analysis) {
  std::map<std::string, double> work_by_resource;
  for (const StageTotal& total : analysis.stages) {
    work_by_resource[total.resource] += total.time;
  }
  std::string busiest;
  for (const auto& [resource, work] : work_by_resource) {
    const int lanes = most_at_once(graph, resource);
    const double load = work / lanes / analysis.elapsed;
    if (load > analysis.limit_load) {
      busiest = resource;
      analysis.limit_lanes = lanes;
      analysis.limit_load = load;
    }
  }
  for (const StageTotal& total : analysis.stages) {
    if (total.resource == busiest && total.time > analysis.limit.time) {
      analysis.limit = total;
    }
  }
}

} // namespace

Analysis analyse(const Graph& graph) {
  Analysis analysis{stage_totals(graph)};
  if (graph.empty()) {
    return analysis;
  }
  double first_start = graph.front().start;
  double last_end = graph.front().end;
  for (const Task& task : graph) {
    analysis.work += task.duration();
    first_start = std::min(first_start, task.start);
    last_end = std::max(last_end, task.end);
  }
  analysis.elapsed = last_end - first_start;
  find_critical_path(graph, analysis);
  find_limit(graph, analysis);
  return analysis;
}

} // namespace texel::trace
