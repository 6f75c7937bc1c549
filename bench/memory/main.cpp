// Times texel beside its peers, from host memory to host memory, and prints the ratios.
// Usage: bench_memory PHOTOGRAPH [Google Benchmark's options]

#include "cases.hpp"
#include "peers.hpp"
#include "table.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

namespace texel::bench {
namespace {

/// Each round runs every case, so a busy spell on a shared machine cannot spoil all of one
/// contender's tries. The first also compiles the kernels.
constexpr int rounds = 6;

/// Keeps the images of the case that is being timed, and no others.
class Workbench {
public:
  explicit Workbench(const char* photograph) : photograph_(load_with_vips(photograph)) {}

  const Engine& engine() const { return engine_; }

  Work work_for(const Case& timed, Contender contender) {
    const Pipeline pipeline = pipeline_for(timed, engine_, photograph_.view());
    if (&timed != std::exchange(prepared_, &timed)) {
      source_ = source_for(timed, engine_, photograph_.view());
    }
    if (const Shape shape = engine_.result_shape(pipeline, source_.view());
        result_.shape() != shape) {
      result_ = Image(shape);
      std::memset(result_.view().data, 0, shape.bytes()); // Or the first contender pays its faults.
    }
    switch (contender) {
    case Contender::opencv:
      return opencv_work(pipeline, source_.view(), result_.view());
    case Contender::vips:
      return vips_work(pipeline, source_.view(), result_.view());
    default:
      return [this, pipeline] { engine_.run(pipeline, source_.view(), result_.view()); };
    }
  }

private:
  Engine engine_;
  Image photograph_;
  const Case* prepared_ = nullptr;
  Image source_;
  Image result_;
};

void add_benchmark(Workbench& workbench, const Case& timed, Contender contender) {
  const auto time = [&workbench, &timed, contender](benchmark::State& state) {
    const Work work = workbench.work_for(timed, contender);
    if (!work) {
      state.SkipWithError("no such operation");
      return;
    }
    while (state.KeepRunning()) {
      work();
    }
  };
  benchmark::RegisterBenchmark(benchmark_name(timed, contender).c_str(), time)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void add_round(Workbench& workbench, const std::vector<Case>& cases) {
  for (const Case& timed : cases) {
    for (const Contender contender : all_values<Contender>()) {
      add_benchmark(workbench, timed, contender);
    }
  }
}

} // namespace
} // namespace texel::bench

int main(int count, char** arguments) try {
  using namespace texel::bench;
  benchmark::Initialize(&count, arguments);
  if (count < 2 || count > 3) {
    fmt::print(stderr, "usage: bench_memory PHOTOGRAPH [CHART.svg] [--benchmark_filter=REGEX]\n");
    return 2;
  }
  setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 0); // The peers bring a loader of their own.
  Workbench workbench(arguments[1]);
  const std::vector<Case> cases = all_cases();
  for (int round = 0; round < rounds; ++round) {
    add_round(workbench, cases);
  }
  fmt::print("{}, {} threads; OpenCV {}; libvips {}\n", workbench.engine().device().name,
             workbench.engine().device().compute_units, opencv_version(), vips_version_text());
  Table table(cases);
  benchmark::RunSpecifiedBenchmarks(&table);
  table.print();
  if (count == 3) {
    table.write_chart(arguments[2]);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
