#pragma once

// SVG charts. Their shapes stretch with the page while their text keeps its size.

#include "report/html.hpp"

#include <optional>
#include <vector>

namespace texel::report {

/// Each name beside the colour of the class `series0`, `series1` and so on.
Html legend(const std::vector<std::string>& names);

/// How a mark is drawn, for a page on which each colour keeps one meaning.
struct Ink {
  std::size_t series = 0;
  bool is_pale = false;
};

struct Bar {
  std::string label;
  std::vector<double> parts; ///< Laid end to end, from the left.
  std::string remark;        ///< Beside the bar, such as "4.1 ms".
  std::string hint{};        ///< Shown when the pointer rests on the label.
};

/// Horizontal bars on one scale. `part_names` makes the legend, and may be empty. Without
/// `inks`, each part takes the next colour.
Html stacked_bars(const std::vector<std::string>& part_names, const std::vector<Bar>& bars,
                  const std::vector<Ink>& inks = {});

/// A value, and the range that it may lie in.
struct Estimate {
  std::string name;
  std::size_t series = 0;
  double value = 0;
  double low = 0;
  double high = 0;
  std::string text; ///< Written beside it.
};

struct EstimateGroup {
  std::string label;
  std::vector<Estimate> estimates;
  std::string remark;
};

/// A dot on a line for each estimate, along one logarithmic axis.
Html dot_chart(const std::string& caption, const std::vector<EstimateGroup>& groups);

struct Point {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string label;
  std::vector<Point> points; ///< Joined in this order.
  /// Unset: the next colour. Curves of one series differ in their dashes.
  std::optional<std::size_t> series{};
};

struct Axis {
  std::string title;
  bool logarithmic = false; ///< Leaves out points that are not above 0. A linear axis includes 0.
  std::vector<std::pair<double, std::string>> ticks{}; ///< Empty: round numbers.
};

/// Eight curves have colours of their own. The caption reads "`y.title` against `x.title`".
Html line_chart(const Axis& x, const Axis& y, const std::vector<Curve>& curves);

} // namespace texel::report
