#include "compare/figures.hpp"

#include "compare/tables.hpp"
#include "report/charts.hpp"
#include "report/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace texel::compare {
namespace {

using report::Curve;
using report::Html;

void add_point(std::vector<Curve>& curves, const std::string& label, report::Point point) {
  const auto found = std::find_if(curves.begin(), curves.end(),
                                  [&](const Curve& curve) { return curve.label == label; });
  auto& points = (found != curves.end() ? *found : curves.emplace_back(Curve{label})).points;
  const auto after = std::find_if(points.begin(), points.end(),
                                  [&](report::Point other) { return other.x >= point.x; });
  if (after == points.end() || after->x != point.x) {
    points.insert(after, point);
  }
}

Html chart_of(const report::Axis& x, const report::Axis& y, std::vector<Curve> curves) {
  constexpr std::size_t most_curves = 8;
  std::erase_if(curves, [](const Curve& curve) { return curve.points.size() < 2; });
  curves.resize(std::min(curves.size(), most_curves));
  return curves.empty() ? Html() : report::line_chart(x, y, curves);
}

/// The correct rows, with the fastest of each layout first so that a chart has room for them all.
std::vector<const Row*> rows_to_plot(const Measurement& measurement) {
  std::vector<const Row*> rows;
  for (const Row& row : measurement.rows) {
    if (row.accuracy.correct) {
      rows.push_back(&row);
    }
  }
  std::stable_partition(rows.begin(), rows.end(), [&](const Row* row) {
    return row == measurement.fastest([row](const Row& other) {
      return other.variant.layout == row->variant.layout;
    });
  });
  return rows;
}

} // namespace

Html time_bars(const Measurement& measurement) {
  std::vector<report::Bar> bars;
  for (const Row& row : measurement.rows) {
    const Timing& timing = row.timing;
    report::Bar& bar = bars.emplace_back(report::Bar{label_of(row.variant), {}, "WRONG"});
    if (row.accuracy.correct) {
      bar.parts = {timing.kernel.median, timing.convert.median, timing.upload.median,
                   timing.download.median};
      bar.remark = fmt::format("{} ms{}{}", report::three_digits(timing.device.median),
                               row.tied && row.rank == 1 ? ", tied first" : "",
                               timing.clocks_disagree ? ", clock?" : "");
    }
  }
  std::vector<std::string> parts = {"kernel", "layout conversion", "upload", "download"};
  for (const Baseline& baseline : measurement.baselines) {
    parts.resize(5, "OpenCV on the CPU");
    bars.push_back({label_of(baseline),
                    {0, 0, 0, 0, baseline.wall.median},
                    report::three_digits(baseline.wall.median) + " ms"});
  }
  return bars.empty() ? Html() : report::stacked_bars(parts, bars);
}

Html size_curves(const Study& study) {
  std::vector<Curve> curves;
  report::Axis sizes{"source size", true};
  const auto add = [&](const Measurement& measurement) {
    const auto pixels = static_cast<double>(measurement.source.size.pixels());
    sizes.ticks.emplace_back(pixels, to_string(measurement.source.size));
    for (const Row* row : rows_to_plot(measurement)) {
      add_point(curves, label_of(row->variant),
                {pixels, measurement.megapixels() * 1e3 / row->timing.device.median});
    }
  };
  std::for_each(study.measurements.rbegin(), study.measurements.rend(), add);
  std::for_each(study.size_sweep.begin(), study.size_sweep.end(), add);
  return chart_of(sizes, {"Megapixels per second, with transfers,", true}, curves);
}

Html work_group_curves(const Study& study) {
  const Measurement& measurement =
      study.group_sweeps.empty() ? study.main() : study.group_sweeps.back();
  std::vector<const Row*> rows = rows_to_plot(measurement);
  std::erase_if(rows, [](const Row* row) { return row->variant.schedule == Schedule::strip; });
  std::map<std::pair<int, int>, double> places;
  for (const Row* row : rows) {
    places[{row->variant.work_group.width, row->variant.work_group.height}] = 0;
  }
  report::Axis groups{"work-group"};
  for (auto& [group, place] : places) {
    place = static_cast<double>(groups.ticks.size());
    groups.ticks.emplace_back(place, to_string(Size{group.first, group.second}));
  }
  std::vector<Curve> curves;
  for (const Row* row : rows) {
    const auto [width, height] = row->variant.work_group;
    add_point(curves, to_string(row->variant),
              {places[{width, height}], row->timing.kernel.median});
  }
  return chart_of(groups, {"Kernel time in milliseconds"}, curves);
}

Html output_details(const Measurement& measurement) {
  constexpr std::size_t most_shown = 6;
  constexpr int zoom = 3;
  std::vector<const Row*> rows = {measurement.fastest(uses_image),
                                  measurement.fastest(uses_buffer)};
  const Row* least_accurate = measurement.fastest(any_row);
  for (const Row& row : measurement.rows) {
    if (!row.accuracy.correct) {
      rows.push_back(&row);
    } else if (row.accuracy.max_error > least_accurate->accuracy.max_error) {
      least_accurate = &row;
    }
  }
  if (std::find(rows.begin(), rows.end(), least_accurate) == rows.end()) {
    rows.push_back(least_accurate);
  }
  std::erase(rows, nullptr);
  rows.resize(std::min(rows.size(), most_shown));
  Html figures;
  for (const Row* row : rows) {
    const Detail& detail = *row->detail;
    figures += report::picture(
        detail.output.view(),
        fmt::format("{} at {},{}", to_string(row->variant), detail.area.x, detail.area.y), zoom);
    figures += report::picture(detail.errors.view(),
                               fmt::format("{}: at most {:.2f} in the whole image",
                                           row->accuracy.correct ? "Its errors" : "WRONG",
                                           row->accuracy.max_error),
                               zoom);
  }
  return report::gallery(figures);
}

} // namespace texel::compare
