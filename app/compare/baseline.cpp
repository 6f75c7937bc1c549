#include "compare/baseline.hpp"

#include "compare/baseline_module.hpp"
#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <set>

namespace texel::compare {

std::vector<Baseline> measure_baselines(const Pipeline& pipeline, View source,
                                        const Checker& checker, const Repeats& repeats) {
  if (!has_module("baseline")) {
    return {};
  }
  static const auto* const opencv = static_cast<const BaselineModule*>(
      module_symbol("baseline", "texel_module_baseline", "the OpenCV baseline"));
  std::vector<std::pair<Counterpart, Image>> links;
  Baseline baseline{.same_maths = true};
  for (const Counterpart& counterpart : opencv->find(single_steps(pipeline, source.shape))) {
    baseline.functions += (links.empty() ? "" : ", ") + counterpart.function;
    baseline.same_maths = baseline.same_maths && counterpart.same_maths;
    links.emplace_back(counterpart, Image(counterpart.result));
  }
  if (links.empty()) {
    return {};
  }
  const auto run = [&] {
    View from = source;
    for (auto& [counterpart, made] : links) {
      counterpart.run(from, made.view());
      from = made.view();
    }
    return from;
  };

  // Not in turns with the device: OpenCV's idle threads spin for a while, and would slow a CPU's.
  std::vector<Baseline> baselines;
  for (const int threads : std::set{1, usable_cores()}) {
    opencv->use_threads(threads);
    baseline.threads = threads;
    baseline.max_error = checker.max_error(run());
    const Trial trial = [&](Profile& /*unused*/) { run(); };
    time_in_turns({trial}, {1, 200, 50}); // A new thread takes a while to reach a core of its own.
    baseline.wall = time_in_turns({trial}, repeats).front().wall;
    baselines.push_back(baseline);
  }
  return baselines;
}

} // namespace texel::compare
