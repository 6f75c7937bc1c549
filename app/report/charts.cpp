#include "report/charts.hpp"

#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel::report {
namespace {

std::string series_class(std::size_t index) { return fmt::format("series{}", index % 8); }
std::string percent(double fraction) { return fmt::format("{:.2f}%", 100 * fraction); }

bool can_show(const Axis& axis, double value) {
  return std::isfinite(value) && (value > 0 || !axis.logarithmic);
}

/// Places values from 0 to 1 along an axis.
class Scale {
public:
  Scale(const Axis& axis, std::vector<double> values)
      : logarithmic_(axis.logarithmic), ticks_(axis.ticks) {
    if (ticks_.empty()) {
      values.resize(std::max<std::size_t>(values.size(), 1), 1);
      const auto [least, most] = std::ranges::minmax(values);
      logarithmic_ ? add_decades(least, most) : add_steps(std::min(least, 0.0), most);
    }
    for (const auto& tick : ticks_) {
      values.push_back(tick.first);
    }
    low_ = straightened(std::ranges::min(values));
    high_ = straightened(std::ranges::max(values));
  }

  double place(double value) const {
    return high_ > low_ ? (straightened(value) - low_) / (high_ - low_) : 0.5;
  }
  const auto& ticks() const { return ticks_; }

private:
  double straightened(double value) const { return logarithmic_ ? std::log10(value) : value; }
  void add_tick(double value) { ticks_.emplace_back(value, fmt::format("{:g}", value)); }

  void add_decades(double least, double most) {
    for (int power = std::floor(std::log10(least)); power <= std::ceil(std::log10(most)); ++power) {
      add_tick(std::pow(10, power));
    }
  }

  void add_steps(double least, double most) {
    const double rough = most > least ? (most - least) / 5 : 1;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    for (int i = std::floor(least / step); i <= std::ceil(most / step); ++i) {
      add_tick(i * step);
    }
  }

  bool logarithmic_;
  std::vector<std::pair<double, std::string>> ticks_;
  double low_ = 0;
  double high_ = 0;
};

/// Both ends are fractions of the plot, from its top left.
Html segment(Point from, Point to, const std::string& style) {
  return element("line", {},
                 {{"x1", percent(from.x)},
                  {"y1", percent(from.y)},
                  {"x2", percent(to.x)},
                  {"y2", percent(to.y)},
                  {"class", style}});
}

Html caption_at(Point place, Point shift, const char* anchor, const std::string& text) {
  return element("text", text,
                 {{"x", percent(place.x)},
                  {"y", percent(place.y)},
                  {"dx", fmt::format("{}", shift.x)},
                  {"dy", fmt::format("{}", shift.y)},
                  {"text-anchor", anchor}});
}

Html grid(const Scale& across, const Scale& up) {
  Html shapes;
  for (const auto& [value, label] : across.ticks()) {
    const double x = across.place(value);
    shapes += segment({x, 0}, {x, 1}, "grid") + caption_at({x, 1}, {0, 18}, "middle", label);
  }
  for (const auto& [value, label] : up.ticks()) {
    const double y = 1 - up.place(value);
    shapes += segment({0, y}, {1, y}, "grid") + caption_at({0, y}, {-8, 4}, "end", label);
  }
  return shapes;
}

Html drawn_curve(const Curve& curve, const Scale& across, const Scale& up, std::size_t index) {
  constexpr std::size_t most_dots = 24;
  const auto placed = [&](Point at) { return Point{across.place(at.x), 1 - up.place(at.y)}; };
  Html shapes;
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const Point here = placed(curve.points[i]);
    if (i > 0) {
      shapes += segment(placed(curve.points[i - 1]), here, series_class(index));
    }
    if (curve.points.size() <= most_dots) {
      shapes +=
          element("circle", element("title", curve.label + ": " + three_digits(curve.points[i].y)),
                  {{"cx", percent(here.x)},
                   {"cy", percent(here.y)},
                   {"r", "3.5"},
                   {"class", series_class(index)}});
    }
  }
  return shapes;
}

} // namespace

Html legend(const std::vector<std::string>& names) {
  Html entries;
  for (std::size_t i = 0; i < names.size(); ++i) {
    entries += element("span", element("i", {}, {{"class", series_class(i)}}) + names[i]);
  }
  return element("div", entries, {{"class", "legend"}});
}

Html stacked_bars(const std::vector<std::string>& part_names, const std::vector<Bar>& bars) {
  double longest = 0;
  for (const Bar& bar : bars) {
    longest = std::max(longest, std::accumulate(bar.parts.begin(), bar.parts.end(), 0.0));
  }
  Html rows;
  for (const Bar& bar : bars) {
    Html pieces;
    double start = 0;
    for (std::size_t i = 0; i < bar.parts.size() && longest > 0; start += bar.parts[i++]) {
      const std::string name = i < part_names.size() ? part_names[i] : bar.label;
      pieces += element("rect", element("title", name + ": " + three_digits(bar.parts[i])),
                        {{"x", percent(start / longest)},
                         {"width", percent(bar.parts[i] / longest)},
                         {"height", "100%"},
                         {"class", series_class(i)}});
    }
    rows += element("span", bar.label) + element("svg", pieces) + element("span", bar.remark);
  }
  return element("figure", legend(part_names) + element("div", rows, {{"class", "bars"}}));
}

Html line_chart(const Axis& x, const Axis& y, const std::vector<Curve>& curves) {
  std::vector<Curve> shown = curves;
  std::vector<std::string> labels;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Curve& curve : shown) {
    std::erase_if(curve.points, [&](Point at) { return !can_show(x, at.x) || !can_show(y, at.y); });
    labels.push_back(curve.label);
    for (const Point point : curve.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  const Scale across(x, xs);
  const Scale up(y, ys);
  Html shapes = grid(across, up) + caption_at({0.5, 1}, {0, 38}, "middle", x.title);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    shapes += drawn_curve(shown[i], across, up, i);
  }
  const std::string caption = y.title + " against " + x.title;
  const Html plot = element("svg", shapes, {{"role", "img"}, {"aria-label", caption}});
  return element("figure", element("figcaption", caption) + legend(labels) +
                               element("div", plot, {{"class", "plot"}}));
}

} // namespace texel::report
