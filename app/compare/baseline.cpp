#include "compare/baseline.hpp"

#include "compare/baseline_module.hpp"
#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <set>

namespace texel::compare {

std::vector<Baseline> measure_baselines(const Pipeline& pipeline, View source,
                                        const Checker& checker, const Repeats& repeats) {
  static const auto* const opencv = static_cast<const BaselineModule*>(
      module_symbol("baseline", "texel_module_baseline", "the OpenCV baseline"));
  std::vector<std::pair<Counterpart, Image>> links;
  Baseline baseline{.same_maths = true};
  Shape shape = source.shape;
  for (const Pipeline& single : pipeline.one_by_one()) {
    const Steps steps = lower(single, shape);
    const Counterpart counterpart =
        steps.size() == 1 ? opencv->find(single.operations()[0], steps[0], shape) : Counterpart{};
    if (counterpart.function.empty()) {
      return {};
    }
    baseline.functions += (links.empty() ? "" : ", ") + counterpart.function;
    baseline.same_maths = baseline.same_maths && counterpart.same_maths;
    shape = steps[0].result;
    links.emplace_back(counterpart, Image(shape));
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
