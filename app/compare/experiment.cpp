#include "compare/experiment.hpp"

#include "compare/measure.hpp"
#include "compare/tune.hpp"
#include "core/text.hpp"
#include "plan/choice.hpp"
#include "platform/process.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel::compare {
namespace {

template <typename Enum> std::vector<Enum> or_every_value(const std::vector<Enum>& listed) {
  constexpr auto values = all_values<Enum>();
  return listed.empty() ? std::vector<Enum>(values.begin() + 1, values.end()) : listed;
}

/// Each variant in work-groups of other shapes.
std::vector<Variant> in_other_groups(const std::vector<Variant>& variants) {
  std::vector<Variant> swept;
  for (Variant variant : variants) {
    for (const Size group : swept_groups) {
      variant.work_group = group;
      if (variant.schedule != Schedule::strip) {
        swept.push_back(variant);
      }
    }
  }
  return swept;
}

/// The fastest image object, the fastest buffer, and the fastest buffer that has work-groups.
std::vector<Variant> leaders_of(const Measurement& measurement) {
  const auto has_groups = [](const Row& row) { return uses_buffer(row) && has_work_groups(row); };
  std::vector<Variant> leaders;
  for (const Row* row : {measurement.fastest(uses_image), measurement.fastest(uses_buffer),
                         measurement.fastest(has_groups)}) {
    if (row != nullptr && (leaders.empty() || leaders.back() != row->variant)) {
      leaders.push_back(row->variant);
    }
  }
  return leaders;
}

bool suits(const Pipeline& pipeline, Shape source) {
  try {
    largest_result(pipeline, source);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void sweep_sizes(const Engine& engine, const Experiment& experiment, const Pipeline& pipeline,
                 Study& study) {
  Repeats repeats = experiment.repeats;
  repeats.patience_ms = 0; // No conclusion rests on these.
  const auto [size, format] = study.main().source;
  for (const int divisor : swept_divisors) {
    const Shape shape{{size.width / divisor, size.height / divisor}, format};
    if (suits(pipeline, shape)) {
      const Image source = source_for(engine, experiment, shape);
      study.size_sweep.push_back(
          Bench(engine, pipeline, source.view(), repeats).measure(leaders_of(study.main())));
    }
  }
}

void sweep_groups(const Bench& bench, const std::vector<Variant>& variants, Study& study) {
  if (const std::vector<Variant> swept = in_other_groups(variants); !swept.empty()) {
    study.group_sweeps.push_back(bench.measure(swept));
  }
}

/// Measures the variant that `auto` takes untuned too, since a choice has to beat that.
void measure_and_tune(const Bench& bench, std::vector<Variant> variants, const Pass& pass,
                      Study& study, DeviceResults& results) {
  const Variant untuned = choose_variant(pass, {}, results.device);
  variants.push_back(untuned);
  study.measurements.push_back(bench.measure(variants));
  if (std::optional<Variant> best = best_exact_variant(study.main(), pass, untuned)) {
    if (best->schedule != Schedule::strip) {
      std::vector<Variant> swept = in_other_groups({*best});
      swept.push_back(*best);
      best = best_exact_variant(study.group_sweeps.emplace_back(bench.measure(swept)), pass, *best)
                 .value_or(*best);
    }
    results.tuned[tuning_key(pass)] = *best;
  }
}

/// One image and one buffer run in every schedule. The others answer one question each.
bool is_needed(const Variant& variant, const Subject& subject, Size size) {
  const bool is_plain = variant.schedule == Schedule::pixel;
  if (variant.sampling == Sampling::sampler) {
    const auto interpolates = [&](const Step& step) { return sampler_interpolates(step, variant); };
    return variant.layout == Layout::image && is_plain &&
           (subject.tries_layouts ||
            std::ranges::any_of(lower(subject.pipeline, {size, subject.format}), interpolates));
  }
  switch (variant.layout) {
  case Layout::image:
    return true;
  case Layout::buffer_rgba:
    return variant.schedule != Schedule::strip || subject.format.channels == 4;
  case Layout::buffer:
    return subject.format.channels != 4;
  case Layout::buffer_float4:
    return is_plain && subject.tries_layouts;
  default:
    return false;
  }
}

/// Moves what a brief run does not need from `variants` to the result.
std::vector<Skipped> leave_out(std::vector<Variant>& variants, const Subject& subject, Size size) {
  std::vector<Skipped> left_out;
  for (const Variant& variant : std::exchange(variants, {})) {
    if (is_needed(variant, subject, size)) {
      variants.push_back(variant);
    } else if (contradiction_in(variant).empty()) {
      left_out.push_back({variant, "left out of some or all operations to save time; --layout all "
                                   "runs everything"});
    }
  }
  return left_out;
}

Study study_of(const Subject& subject) {
  return {.name = subject.name,
          .arguments = replaced(to_string(subject.pipeline), "--define default ", ""),
          .defines = subject.defines,
          .reference = has_users_kernel(subject.pipeline) ? to_string(plain_variant)
                                                          : "a double-precision reference"};
}

} // namespace

std::vector<Variant> Matrix::variants() const {
  std::vector<Variant> all;
  for (const Layout layout : or_every_value(layouts)) {
    for (const Sampling sampling : or_every_value(samplings)) {
      for (const Schedule schedule : or_every_value(schedules)) {
        const bool has_groups = !work_groups.empty() && schedule != Schedule::strip;
        for (const Size group : has_groups ? work_groups : std::vector{Size{}}) {
          all.push_back({layout, sampling, schedule, group});
        }
      }
    }
  }
  return all;
}

Matrix narrowed_for_tuning(Matrix matrix) {
  if (matrix.layouts.empty()) {
    matrix.layouts = {Layout::image, Layout::buffer, Layout::buffer_rgba, Layout::planar};
  }
  if (matrix.samplings.empty()) {
    matrix.samplings = {Sampling::manual};
  }
  return matrix;
}

Image source_for(const Engine& engine, const Experiment& experiment, Shape shape) {
  Image generated =
      experiment.input ? Image() : generated_image(shape.size, shape.format.channels == 4);
  const View original = experiment.input.value_or(generated.view());
  if (original.shape == shape) {
    return Image::copy_of(original);
  }
  const Pipeline fitting =
      Pipeline().to_depth(shape.format.depth).resize(shape.size).to_channels(shape.format.channels);
  return engine.run(fitting, original);
}

std::vector<Size> sizes_for(const Experiment& experiment, const Device& device) {
  std::vector<Size> sizes = experiment.sizes;
  if (sizes.empty()) {
    // Enough to fill a GPU; on a CPU, little enough for its slowest variants.
    const Size usual = device.is_cpu ? Size{480, 360} : Size{2400, 1800};
    sizes = {experiment.input ? experiment.input->shape.size : usual};
  }
  std::stable_sort(sizes.begin(), sizes.end(),
                   [](Size first, Size second) { return first.pixels() < second.pixels(); });
  return sizes;
}

void check_experiment(const Experiment& experiment, const Device& device) {
  for (const Subject& subject : experiment.subjects) {
    for (const Size size : sizes_for(experiment, device)) {
      const Shape source{size, subject.format};
      std::size_t needed = 0;
      try {
        needed = Checker::memory_bytes(subject.pipeline, source);
      } catch (const Error& error) {
        throw UsageError(error.what());
      }
      if (needed > usable_memory()) {
        throw UsageError(fmt::format("checking {} at {} needs {} of memory; choose smaller --sizes",
                                     subject.name, to_string(size), format_bytes(needed)));
      }
      if (experiment.tunes) {
        check_tunable(subject, source);
      }
    }
  }
}

DeviceResults run_experiment(const Engine& engine, const Experiment& experiment,
                             const Announcer& announce) {
  DeviceResults results{engine.device()};
  const std::vector<Size> sizes = sizes_for(experiment, engine.device());
  const auto steps = static_cast<double>(experiment.subjects.size() * sizes.size());
  Repeats repeats = experiment.repeats;
  repeats.patience_ms /= steps;
  double finished = 0;
  for (const Subject& subject : experiment.subjects) {
    std::vector<Variant> variants = experiment.matrix.variants();
    const std::vector<Skipped> left_out = experiment.matrix.is_brief
                                              ? leave_out(variants, subject, sizes.back())
                                              : std::vector<Skipped>();
    Study& study = results.studies.emplace_back(study_of(subject));
    for (const Size& size : sizes) {
      const bool is_main = &size == &sizes.back();
      const bool sweeps = is_main && experiment.sweeps;
      const auto advance = [&](double share) {
        announce({fmt::format("{} at {}", subject.name, to_string(size)),
                  (finished + share * (sweeps ? 0.5 : 1)) / steps});
      };
      advance(0);
      const Image source = source_for(engine, experiment, {size, subject.format});
      const Bench bench(engine, subject.pipeline, source.view(), repeats);
      if (is_main && experiment.tunes) {
        measure_and_tune(bench, variants, plan_passes(subject.pipeline, source.shape()).front(),
                         study, results);
      } else {
        study.measurements.push_back(bench.measure(variants, advance));
      }
      study.measurements.back().skipped.append_range(left_out);
      advance(1);
      if (sweeps && experiment.matrix.work_groups.empty()) {
        sweep_groups(bench, leaders_of(study.main()), study);
      }
      study.measurements.back().baselines = bench.baselines();
      if (sweeps && sizes.size() == 1) {
        sweep_sizes(engine, experiment, subject.pipeline, study);
      }
      ++finished;
    }
  }
  return results;
}

} // namespace texel::compare
