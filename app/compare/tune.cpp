#include "compare/tune.hpp"

#include "compute/tuning_cache.hpp"
#include "report/file.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

namespace texel::compare {

void check_tunable(const Subject& subject, Shape source) {
  const std::vector<Pass> passes = plan_passes(subject.pipeline, source);
  if (passes.size() > 1 || tuning_key(passes.front()).empty()) {
    throw UsageError(fmt::format("--tune cannot learn from {}; give it one operation such as "
                                 "--resize or --blur, or none for the standard set",
                                 subject.name));
  }
}

std::optional<Variant> best_exact_variant(const Measurement& measurement, const Pass& pass,
                                          const Variant& incumbent) {
  const auto best_among = [&](Summary Timing::* time, const auto& admits) {
    const auto counts = [&](const Row& row) { return is_exact(row.variant, pass) && admits(row); };
    const Row* fastest = measurement.fastest(counts, time);
    const Row* holder = measurement.fastest(
        [&](const Row& row) { return counts(row) && row.variant == incumbent; });
    return holder != nullptr && !has_winner(holder->timing.*time, fastest->timing.*time) ? holder
                                                                                         : fastest;
  };
  const Row* overall = best_among(&Timing::device, any_row);
  if (overall == nullptr) {
    return std::nullopt;
  }
  // Within a layout the transfers are the same, and their noise would only hide the kernels.
  const Layout layout = overall->variant.layout;
  return best_among(&Timing::kernel, [&](const Row& row) { return row.variant.layout == layout; })
      ->variant;
}

std::string save_tuning(const Device& device, Tuning choices) {
  std::string path = tuning_path(device);
  if (path.empty()) {
    throw Error("there is no home folder to save the tuning in; set TEXEL_CACHE_DIR");
  }
  choices.merge(load_tuning(device));
  report::save_text(path, tuning_file_text(device, choices));
  return path;
}

} // namespace texel::compare
