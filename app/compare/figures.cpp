#include "compare/figures.hpp"

#include "compare/contest.hpp"
#include "compare/tables.hpp"
#include "compare/terms.hpp"
#include "report/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace texel::compare {
namespace {

using report::Curve;
using report::Html;

// On every chart, a colour stands for one of these.
constexpr std::size_t image_series = 2;
constexpr std::size_t buffer_series = 1;
constexpr std::size_t opencv_series = 6;

std::size_t series_of(const Row& row) { return uses_image(row) ? image_series : buffer_series; }

report::Estimate estimate_of(const Row& row, Summary time) {
  const std::string kind = uses_image(row) ? "image" : "buffer";
  return {kind,
          series_of(row),
          time.median,
          time.interval().low,
          time.interval().high,
          shown(time) + " ms"};
}

/// The parts add up to the total that is written beside them.
report::Bar time_bar(const Row& row) {
  report::Bar bar{label_of(row), {}, "WRONG", explanation_of(row)};
  if (row.accuracy.correct) {
    const Timing& timing = row.timing;
    const double kernel = std::min(timing.kernel.median, timing.device.median);
    bar.parts.resize(uses_image(row) ? 0 : 2);
    bar.parts.insert(bar.parts.end(), {kernel, timing.device.median - kernel});
    bar.remark = fmt::format("{} ms{}{}", shown(timing.device),
                             row.tied && row.rank == 1 ? ", tied first" : "",
                             timing.clocks_disagree ? ", clock?" : "");
  }
  return bar;
}

void add_point(std::vector<Curve>& curves, const Row& row, const std::string& label,
               report::Point point) {
  const auto found = std::find_if(curves.begin(), curves.end(),
                                  [&](const Curve& curve) { return curve.label == label; });
  auto& points =
      (found != curves.end() ? *found : curves.emplace_back(Curve{label, {}, series_of(row)}))
          .points;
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

report::EstimateGroup pair_estimates(const Pair& pair) {
  const Row& image = pair.first;
  const bool are_alike = image.variant.schedule == pair.second.variant.schedule;
  report::EstimateGroup group{
      pair.operation,
      {estimate_of(image, pair.first_ms()), estimate_of(pair.second, pair.second_ms())},
      std::string(to_string(pair.result()))};
  if (!image.kernel.name.empty()) {
    group.estimates[0].name += " (" + image.kernel.name + ")";
    group.estimates[1].name += " (" + pair.second.kernel.name + ")";
  } else if (are_alike) {
    group.label += image.variant.schedule == Schedule::tile ? ", in tiles" : ", pixel by pixel";
  }
  if (has_winner(pair.first_ms(), pair.second_ms())) {
    group.remark = fmt::format("{}, {} times as fast",
                               pair.result() == Result::first_wins ? "image" : "buffer",
                               factor_between(pair.first_ms(), pair.second_ms()));
  }
  return group;
}

Html answer_chart(const std::vector<report::EstimateGroup>& pairs) {
  return pairs.empty() ? Html()
                       : report::dot_chart("Kernel time in milliseconds, on a log scale: left is "
                                           "faster. A dot is the median run. "
                                           "The more the runs spread, the longer its line.",
                                           pairs);
}

Html time_bars(const Measurement& measurement) {
  std::vector<report::Bar> bars(std::from_range,
                                measurement.rows | std::views::transform(time_bar));
  for (const Baseline& baseline : measurement.baselines) {
    bars.push_back(
        {label_of(baseline),
         {0, 0, 0, 0, baseline.wall.median},
         shown(baseline.wall) + (baseline.same_maths ? " ms" : " ms, not the same maths")});
  }
  return bars.empty() ? Html()
                      : report::stacked_bars({"image: kernel", "image: transfers and conversion",
                                              "buffer: kernel", "buffer: transfers and conversion",
                                              "OpenCV on the CPU: the whole call"},
                                             bars,
                                             {{image_series},
                                              {image_series, true},
                                              {buffer_series},
                                              {buffer_series, true},
                                              {opencv_series}});
}

Html size_curves(const Study& study) {
  std::vector<Curve> curves;
  report::Axis sizes{"source size", true};
  const auto add = [&](const Measurement& measurement) {
    const auto pixels = static_cast<double>(measurement.source.size.pixels());
    sizes.ticks.emplace_back(pixels, to_string(measurement.source.size));
    for (const Row* row : rows_to_plot(measurement)) {
      add_point(curves, *row, label_of(*row),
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
  std::erase_if(rows, [](const Row* row) {
    return !has_work_groups(*row) || row->variant.work_group == Size{};
  });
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
    add_point(curves, *row, name_of(*row), {places[{width, height}], row->timing.kernel.median});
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
  std::erase_if(rows, [](const Row* row) { return row == nullptr || !row->detail; });
  rows.resize(std::min(rows.size(), most_shown));
  Html figures;
  for (const Row* row : rows) {
    const Detail& detail = *row->detail;
    figures += report::picture(
        detail.output.view(),
        fmt::format("{} at {},{}", name_of(*row), detail.area.x, detail.area.y), zoom);
    figures += report::picture(detail.errors.view(),
                               fmt::format("{}: at most {:.2f} in the whole image",
                                           row->accuracy.correct ? "Its errors" : "WRONG",
                                           row->accuracy.max_error),
                               zoom);
  }
  return report::gallery(figures);
}

} // namespace texel::compare
