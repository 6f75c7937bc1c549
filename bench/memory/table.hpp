#pragma once

#include "cases.hpp"

#include <benchmark/benchmark.h>

#include <map>

namespace texel {
namespace bench {
enum class Contender : std::uint8_t { texel, opencv, vips };
}
template <> struct Names<bench::Contender> {
  static constexpr std::array<std::string_view, 3> names = {"texel", "opencv", "vips"};
};
} // namespace texel

namespace texel::bench {

std::string benchmark_name(const Case& timed, Contender contender);

/// Collects Google Benchmark's runs, and sets each case's best times side by side.
class Table : public benchmark::BenchmarkReporter {
public:
  explicit Table(const std::vector<Case>& cases) : cases_(cases) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override;

  void print() const;
  /// The headline cases' ratios as SVG bars.
  void write_chart(const std::string& path) const;

private:
  std::optional<double> milliseconds(const Case& timed, Contender contender) const;
  /// The fastest peer's time over texel's.
  std::optional<double> ratio(const Case& timed) const;

  const std::vector<Case>& cases_;
  std::map<std::string, double> best_;
};

} // namespace texel::bench
