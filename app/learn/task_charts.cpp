#include "learn/task_charts.hpp"

#include "learn/race.hpp"
#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace texel::learn {
namespace {

using report::element;
using report::Html;

/// The distinct values of a member, in the order that they first appear.
std::vector<std::string> distinct(const trace::Graph& graph, std::string trace::Task::* member) {
  std::vector<std::string> values;
  for (const trace::Task& task : graph) {
    if (std::ranges::count(values, task.*member) == 0) {
      values.push_back(task.*member);
    }
  }
  return values;
}

struct Place {
  int x = 0; ///< In percent.
  int y = 0; ///< In pixels.
};

constexpr int level_height = 52;

std::vector<Place> task_places(const trace::Graph& graph) {
  std::vector<int> levels(graph.size());
  for (std::size_t i = 0; i < graph.size(); ++i) {
    for (const std::size_t need : graph[i].needs) {
      levels[i] = std::max(levels[i], levels[need] + 1);
    }
  }
  std::vector<Place> places;
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    const auto before = std::count(levels.begin(), level, *level);
    const auto abreast = std::ranges::count(levels, *level);
    places.push_back(
        {static_cast<int>(100 * (2 * before + 1) / (2 * abreast)), 16 + *level * level_height});
  }
  return places;
}

} // namespace

Html timeline(std::string_view title, const trace::Graph& graph, double milliseconds) {
  const std::vector<std::string> names = distinct(graph, &trace::Task::name);
  const auto colour_of = [&](const std::string& name) {
    return fmt::format("series{}", std::ranges::find(names, name) - names.begin());
  };
  const auto share = [=](double time) { return fmt::format("{:.2f}%", 100 * time / milliseconds); };
  Html rows;
  for (const std::string& lane : distinct(graph, &trace::Task::lane)) {
    Html blocks;
    double busy = 0;
    for (const trace::Task& task : graph) {
      if (task.lane == lane) {
        blocks += element("rect", element("title", task.name + ": " + in_ms(task.duration())),
                          {{"x", share(task.start)},
                           {"width", share(task.duration())},
                           {"height", "100%"},
                           {"class", colour_of(task.name)}});
        busy += task.duration();
      }
    }
    rows += element("span", lane) + element("svg", blocks) +
            element("span", fmt::format("busy {:.3f} ms", busy));
  }
  const std::string caption = fmt::format("{}, from 0 to {}", title, in_ms(milliseconds));
  return element("figure", element("figcaption", caption) + report::legend(names) +
                               element("div", rows, {{"class", "bars"}}));
}

Html task_diagram(const trace::Graph& graph, std::span<const std::size_t> critical_path) {
  const std::vector<Place> places = task_places(graph);
  const auto is_critical = [&](std::size_t task) {
    return std::ranges::count(critical_path, task) > 0;
  };
  Html shapes;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    const auto [x, y] = places[i];
    for (const std::size_t need : graph[i].needs) {
      shapes += element("line", {},
                        {{"x1", fmt::format("{}%", places[need].x)},
                         {"y1", fmt::to_string(places[need].y + 7)},
                         {"x2", fmt::format("{}%", x)},
                         {"y2", fmt::to_string(y - 15)},
                         {"class", is_critical(i) && is_critical(need) ? "series5" : "series6"}});
    }
    shapes += element("text", fmt::format("{}, {}", graph[i].name, in_ms(graph[i].duration())),
                      {{"x", fmt::format("{}%", x)},
                       {"y", fmt::to_string(y)},
                       {"text-anchor", "middle"},
                       {"style", is_critical(i) ? "fill: var(--ink); font-weight: bold" : ""}});
  }
  const std::string style = fmt::format("width: 100%; max-width: 36rem; height: {}px",
                                        std::ranges::max(places, {}, &Place::y).y + 10);
  return element("figure", element("svg", shapes, {{"style", style}}) +
                               element("figcaption", "Each task needs those above it that it is "
                                                     "joined to. The critical path is in bold"));
}

} // namespace texel::learn
