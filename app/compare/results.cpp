#include "compare/results.hpp"

#include <algorithm>

namespace texel::compare {
namespace {

/// A coarse timer may give a short kernel no time at all.
double per_millisecond(double amount, const Summary& time) {
  return time.median > 0 ? amount / time.median : 0;
}

} // namespace

double gigabytes_per_s(const Timing& timing) {
  return per_millisecond(static_cast<double>(timing.kernel_bytes) / 1e6, timing.kernel);
}

double Measurement::megapixels() const {
  return saved_megapixels.value_or(
      static_cast<double>(std::max(source.size.pixels(), result.size.pixels())) / 1e6);
}

double Measurement::megapixels_per_s(const Row& row) const {
  return per_millisecond(megapixels() * 1e3, row.timing.kernel);
}

double Measurement::copy_share(const Row& row) const {
  return copy_gb_per_s > 0 ? gigabytes_per_s(row.timing) / copy_gb_per_s : 0;
}

const Row* Measurement::fastest(const std::function<bool(const Row&)>& test,
                                Summary Timing::* time) const {
  const Row* best = nullptr;
  for (const Row& row : rows) {
    if (row.accuracy.correct && test(row) &&
        (best == nullptr || (row.timing.*time).median < (best->timing.*time).median)) {
      best = &row;
    }
  }
  return best;
}

void Study::for_each(const std::function<void(const Measurement&, bool)>& visit) const {
  for (const auto* list : {&measurements, &size_sweep, &group_sweeps}) {
    for (const Measurement& measurement : *list) {
      visit(measurement, list != &measurements);
    }
  }
}

double DeviceResults::copy_gb_per_s() const {
  std::vector<double> rates;
  for (const Study& study : studies) {
    if (study.main().copy_gb_per_s > 0) {
      rates.push_back(study.main().copy_gb_per_s);
    }
  }
  return rates.empty() ? 0 : summarise(rates).median;
}

int DeviceResults::wrong_count() const {
  int count = 0;
  for (const Study& study : studies) {
    study.for_each([&count](const Measurement& measurement, bool /*is_sweep*/) {
      for (const Row& row : measurement.rows) {
        count += row.accuracy.correct ? 0 : 1;
      }
      for (const Skipped& skipped : measurement.skipped) {
        count += skipped.failed ? 1 : 0;
      }
    });
  }
  return count;
}

void rank_rows(std::vector<Row>& rows) {
  std::stable_sort(rows.begin(), rows.end(), [](const Row& first, const Row& second) {
    return std::pair(!first.accuracy.correct, first.timing.device.median) <
           std::pair(!second.accuracy.correct, second.timing.device.median);
  });
  std::size_t leader = 0;
  for (std::size_t i = 0; i < rows.size() && rows[i].accuracy.correct; ++i) {
    if (i > leader && judge(rows[leader].timing.device, rows[i].timing.device) == Result::tie) {
      rows[leader].tied = rows[i].tied = true;
    } else if (i > 0) {
      if (judge(rows[leader].timing.device, rows[i].timing.device) == Result::too_noisy) {
        rows[leader].too_noisy = rows[i].too_noisy = true;
      }
      leader = i;
    }
    rows[i].rank = static_cast<int>(leader) + 1;
  }
}

} // namespace texel::compare
