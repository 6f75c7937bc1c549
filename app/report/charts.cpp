#include "report/charts.hpp"

#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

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
    // A short range gets 2 and 5 between the powers of ten, and starts and ends at any of them.
    std::vector<double> marks;
    for (int power = std::floor(std::log10(least)); power <= std::ceil(std::log10(most)); ++power) {
      for (const int digit : most < 100 * least ? std::vector{1, 2, 5} : std::vector{1}) {
        marks.push_back(digit * std::pow(10, power));
      }
    }
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if ((i + 1 == marks.size() || marks[i + 1] > least) && (i == 0 || marks[i - 1] < most)) {
        add_tick(marks[i]);
      }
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
Html segment(Point from, Point to, const std::string& style, const char* dashes = "none") {
  return element("line", {},
                 {{"x1", percent(from.x)},
                  {"y1", percent(from.y)},
                  {"x2", percent(to.x)},
                  {"y2", percent(to.y)},
                  {"class", style},
                  {"stroke-dasharray", dashes}});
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

Html legend_entry(const Html& sample, const std::string& name) {
  return element("span", sample + name);
}

std::string opacity_of(Ink ink) { return ink.is_pale ? "opacity: .4" : ""; }

Html swatch(Ink ink) {
  return element("i", {}, {{"class", series_class(ink.series)}, {"style", opacity_of(ink)}});
}

Html legend_box(const Html& entries) { return element("div", entries, {{"class", "legend"}}); }

/// The figures stand on whichever side of the line has more room.
Html drawn_estimate(const Estimate& estimate, const Scale& scale, double y) {
  const auto placed = [&scale](double value) {
    return value > 0 ? std::clamp(scale.place(value), 0.0, 1.0) : 0;
  };
  const double low = placed(estimate.low);
  const double high = placed(estimate.high);
  const std::string colour = series_class(estimate.series);
  const Html dot = element(
      "circle", element("title", estimate.name + ": " + estimate.text),
      {{"cx", percent(placed(estimate.value))}, {"cy", percent(y)}, {"r", "4"}, {"class", colour}});
  const std::string text = estimate.name + " " + estimate.text;
  return segment({low, y}, {high, y}, colour) + dot +
         (low > 1 - high ? caption_at({low, y}, {-9, 4}, "end", text)
                         : caption_at({high, y}, {9, 4}, "start", text));
}

Html drawn_curve(const Curve& curve, const Scale& across, const Scale& up, std::size_t index,
                 const char* dashes) {
  constexpr std::size_t most_dots = 24;
  const auto placed = [&](Point at) { return Point{across.place(at.x), 1 - up.place(at.y)}; };
  Html shapes;
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const Point here = placed(curve.points[i]);
    if (i > 0) {
      shapes += segment(placed(curve.points[i - 1]), here, series_class(index), dashes);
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
    entries += legend_entry(swatch({i}), names[i]);
  }
  return legend_box(entries);
}

Html stacked_bars(const std::vector<std::string>& part_names, const std::vector<Bar>& bars,
                  const std::vector<Ink>& inks) {
  const auto ink_of = [&inks](std::size_t part) {
    return part < inks.size() ? inks[part] : Ink{part};
  };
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
                         {"class", series_class(ink_of(i).series)},
                         {"style", opacity_of(ink_of(i))}});
    }
    rows += element("span", bar.label, {{"title", bar.hint}}) + element("svg", pieces) +
            element("span", bar.remark);
  }
  Html entries;
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    if (std::ranges::any_of(
            bars, [i](const Bar& bar) { return i < bar.parts.size() && bar.parts[i] > 0; })) {
      entries += legend_entry(swatch(ink_of(i)), part_names[i]);
    }
  }
  return element("figure", legend_box(entries) + element("div", rows, {{"class", "bars"}}));
}

Html dot_chart(const std::string& caption, const std::vector<EstimateGroup>& groups) {
  const Axis axis{caption, true};
  std::vector<double> values;
  for (const EstimateGroup& group : groups) {
    for (const Estimate& estimate : group.estimates) {
      values.insert(values.end(), {estimate.low, estimate.value, estimate.high});
    }
  }
  std::erase_if(values, [&axis](double value) { return !can_show(axis, value); });
  const Scale scale(axis, values);
  constexpr std::size_t axis_height = 18;
  Html lines;
  Html labels;
  for (const auto& [value, label] : scale.ticks()) {
    const double x = scale.place(value);
    lines += segment({x, 0}, {x, 1}, "grid");
    labels += caption_at({x, 0}, {0, 14}, x == 0 ? "start" : x == 1 ? "end" : "middle", label);
  }
  const auto row = [](const Html& label, const Html& shapes, std::size_t height,
                      const Html& remark) {
    const std::string style =
        fmt::format("height: {}px; overflow: visible; margin: 2px 0; background: {}", height,
                    height == axis_height ? "none" : "var(--panel)");
    return element("span", label) + element("svg", shapes, {{"style", style}}) +
           element("span", remark);
  };
  Html rows;
  for (const EstimateGroup& group : groups) {
    Html shapes = lines;
    for (const auto& [i, estimate] : std::views::enumerate(group.estimates)) {
      shapes += drawn_estimate(estimate, scale, (i + 0.5) / std::ssize(group.estimates));
    }
    rows += row(group.label, shapes, 16 * group.estimates.size(), group.remark);
  }
  return element("figure",
                 element("figcaption", caption) +
                     element("div", rows + row({}, labels, axis_height, {}), {{"class", "bars"}}));
}

Html line_chart(const Axis& x, const Axis& y, const std::vector<Curve>& curves) {
  std::vector<Curve> shown = curves;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Curve& curve : shown) {
    std::erase_if(curve.points, [&](Point at) { return !can_show(x, at.x) || !can_show(y, at.y); });
    for (const Point point : curve.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  const Scale across(x, xs);
  const Scale up(y, ys);
  Html shapes = grid(across, up) + caption_at({0.5, 1}, {0, 38}, "middle", x.title);
  constexpr std::array patterns = {"none", "8 4",  "2 3", "10 3 2 3",
                                   "4 8",  "14 4", "2 8", "8 3 2 3 2 3"};
  std::map<std::size_t, std::size_t> uses;
  Html entries;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const std::size_t series = shown[i].series.value_or(i);
    const char* dashes = patterns.at(uses[series]++ % patterns.size());
    shapes += drawn_curve(shown[i], across, up, series, dashes);
    entries +=
        legend_entry(element("svg", segment({0, 0.5}, {0.85, 0.5}, series_class(series), dashes),
                             {{"width", "34"}, {"height", "10"}}),
                     shown[i].label);
  }
  const std::string caption = y.title + " against " + x.title;
  const Html plot = element("svg", shapes, {{"role", "img"}, {"aria-label", caption}});
  return element("figure", element("figcaption", caption) + legend_box(entries) +
                               element("div", plot, {{"class", "plot"}}));
}

} // namespace texel::report
