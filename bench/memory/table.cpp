#include "table.hpp"

#include <fmt/os.h>

#include <algorithm>
#include <cmath>

namespace texel::bench {

std::string benchmark_name(const Case& timed, Contender contender) {
  return fmt::format("{}/{}/{}", timed.group, timed.name, name_of(contender));
}

void Table::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Iteration && run.real_accumulated_time > 0) {
      double& best = best_.try_emplace(run.run_name.function_name, INFINITY).first->second;
      best = std::min(best, run.GetAdjustedRealTime());
    }
  }
}

std::optional<double> Table::milliseconds(const Case& timed, Contender contender) const {
  const auto found = best_.find(benchmark_name(timed, contender));
  return found != best_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<double> Table::ratio(const Case& timed) const {
  double best = INFINITY;
  for (const Contender peer : {Contender::opencv, Contender::vips}) {
    best = std::min(best, milliseconds(timed, peer).value_or(best));
  }
  const auto ours = milliseconds(timed, Contender::texel);
  return ours && std::isfinite(best) ? std::optional(best / *ours) : std::nullopt;
}

void Table::print() const {
  for (auto first = cases_.begin(), end = first; first != cases_.end(); first = end) {
    end = std::find_if(first, cases_.end(),
                       [&](const Case& next) { return next.group != first->group; });
    std::string rows;
    double log_sum = 0;
    int compared = 0;
    for (const Case& timed : std::span(first, end)) {
      if (!milliseconds(timed, Contender::texel)) {
        continue;
      }
      rows += fmt::format("| {:34} |", timed.name);
      for (const Contender contender : all_values<Contender>()) {
        rows += fmt::format(" {:>7} |", figure(milliseconds(timed, contender)));
      }
      rows += fmt::format(" {:>6} |\n", figure(ratio(timed)));
      log_sum += std::log(ratio(timed).value_or(1));
      compared += ratio(timed) ? 1 : 0;
    }
    if (!rows.empty()) {
      fmt::print("\n| {:34} |   texel |  OpenCV | libvips |  Ratio |\n|---|--:|--:|--:|--:|\n{}",
                 first->group + ", ms", rows);
    }
    if (compared > 0) {
      fmt::print("| Geometric mean | | | | {:.2f} |\n", std::exp(log_sum / compared));
    }
  }
}

void Table::write_chart(const std::string& path) const {
  constexpr int row_height = 26;
  constexpr int left = 170;
  constexpr int per_doubling = 120;
  std::string bars;
  int y = 44;
  for (const Case& timed : cases_) {
    if (const auto times = ratio(timed); times && timed.group == "headline") {
      const double end = left + per_doubling * std::log2(*times);
      bars += fmt::format(R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text>)"
                          R"(<path d="M{3} {4}H{5:.0f}" stroke="#2a6fb0" stroke-width="18"/>)"
                          R"(<text x="{6:.0f}" y="{1}">{7:.1f}x</text>)"
                          "\n",
                          left - 8, y + 5, timed.name, left, y, end,
                          std::max<double>(end, left) + 6, *times);
      y += row_height;
    }
  }
  fmt::output_file(path).print(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{0}" font-family="sans-serif" font-size="13">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n"
      R"(<text x="{1}" y="20">Times faster than the fastest peer, on a log scale; the line marks 2x</text>)"
      "\n"
      R"({2}<path d="M{3} 30V{0}" stroke="#c33" stroke-dasharray="4"/></svg>)"
      "\n",
      y, left, bars, left + per_doubling);
}

} // namespace texel::bench
