#pragma once

// SVG charts. Their shapes stretch with the page while their text keeps its size.

#include "report/html.hpp"

#include <vector>

namespace texel::report {

/// Each name beside the colour of the class `series0`, `series1` and so on.
Html legend(const std::vector<std::string>& names);

struct Bar {
  std::string label;
  std::vector<double> parts; ///< Laid end to end, from the left.
  std::string remark;        ///< Beside the bar, such as "4.1 ms".
};

/// Horizontal bars on one scale. `part_names` makes the legend, and may be empty.
Html stacked_bars(const std::vector<std::string>& part_names, const std::vector<Bar>& bars);

struct Point {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string label;
  std::vector<Point> points; ///< Joined in this order.
};

struct Axis {
  std::string title;
  bool logarithmic = false; ///< Leaves out points that are not above 0. A linear axis includes 0.
  std::vector<std::pair<double, std::string>> ticks{}; ///< Empty: round numbers.
};

/// Eight curves have colours of their own. The caption reads "`y.title` against `x.title`".
Html line_chart(const Axis& x, const Axis& y, const std::vector<Curve>& curves);

} // namespace texel::report
