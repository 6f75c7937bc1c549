#include "compare/measure.hpp"

#include "compare/baseline.hpp"
#include "plan/choice.hpp"

#include <texel/error.hpp>

#include <algorithm>

namespace texel::compare {
namespace {

/// Without the start that names the variant, so that variants with one reason can share a line.
std::string bare_reason(const std::string& message) {
  const std::size_t colon = message.find(": ", message.find(" cannot run as "));
  return colon == std::string::npos ? message : message.substr(colon + 2);
}

/// Copying it reads and writes about `bytes` in all, sixteen to a pixel.
Image image_to_copy(std::size_t bytes) {
  constexpr Format format{4, Depth::f32};
  const int pixels = static_cast<int>(std::min<std::size_t>(bytes / 2 / 16 + 1, 1 << 26));
  const int width = std::min(pixels, 1024);
  Image image({{width, pixels / width}, format});
  spoil(image);
  return image;
}

} // namespace

double idle_milliseconds(const Profile& profile) {
  std::uint64_t idle_ns = 0;
  std::uint64_t previous_end_ns = 0;
  for (const Command& command : profile.commands) {
    const std::uint64_t free_ns = std::max(command.submitted_ns, previous_end_ns);
    idle_ns += command.start_ns - std::min(command.start_ns, free_ns);
    previous_end_ns = command.end_ns;
  }
  return static_cast<double>(idle_ns) / 1e6;
}

void time_and_rank(Measurement& measurement, std::vector<Trial> trials, std::size_t bytes,
                   const Engine& engine, const Repeats& repeats) {
  if (trials.empty()) {
    return;
  }
  const Image original = image_to_copy(bytes);
  Image copy = engine.run({}, original.view(), {{Layout::buffer}});
  trials.emplace_back([&](Profile& profile) {
    engine.run({}, original.view(), copy.view(), {{Layout::buffer}, &profile});
  });
  const std::vector<Timing> timings = time_in_turns(trials, repeats);
  for (std::size_t i = 0; i < measurement.rows.size(); ++i) {
    measurement.rows[i].timing = timings[i];
  }
  measurement.copy_gb_per_s = gigabytes_per_s(timings.back());
  rank_rows(measurement.rows);
}

Bench::Bench(const Engine& engine, const Pipeline& pipeline, View source, const Repeats& repeats)
    : engine_(engine), pipeline_(pipeline), source_(source), repeats_(repeats),
      checker_(engine, pipeline, source) {}

Row Bench::first_run(const Variant& variant, Image& result) const {
  Profile profile;
  spoil(result);
  engine_.run(pipeline_, source_, result.view(), {variant, &profile});
  Row row{.build_ms = profile.build_ms, .first_launch_ms = idle_milliseconds(profile)};
  for (const Command& command : profile.commands) {
    row.variant = command.stage == Stage::kernel ? command.variant : row.variant;
  }
  for (const Step& step : lower(pipeline_, source_.shape)) {
    row.sampler_interpolates = row.sampler_interpolates || sampler_interpolates(step, row.variant);
  }
  Variant in_its_layout = variant;
  in_its_layout.layout = row.variant.layout;
  row.accuracy = checker_.check(in_its_layout, result.view());
  row.detail = std::make_shared<Detail>(checker_.detail(result.view(), row.accuracy));
  return row;
}

Measurement Bench::measure(const std::vector<Variant>& variants,
                           const std::function<void(double)>& advance) const {
  Measurement measurement{source_.shape, engine_.result_shape(pipeline_, source_)};
  std::vector<Row>& rows = measurement.rows;
  Image result(measurement.result);
  std::vector<Trial> trials;
  for (const Variant& variant : variants) {
    advance(0.7 * (&variant - variants.data()) / std::ssize(variants));
    try {
      const Row row = first_run(variant, result);
      const auto is_same = [&row](const Row& earlier) { return earlier.variant == row.variant; };
      if (std::none_of(rows.begin(), rows.end(), is_same)) {
        rows.push_back(row);
        trials.emplace_back([&, variant](Profile& profile) {
          engine_.run(pipeline_, source_, result.view(), {variant, &profile});
        });
      }
    } catch (const UsageError&) {
      throw;
    } catch (const UnsupportedError& refusal) {
      measurement.skipped.push_back({variant, bare_reason(refusal.what())});
    } catch (const Error& failure) {
      measurement.skipped.push_back({variant, failure.what(), true});
    }
  }
  advance(0.7);
  time_and_rank(measurement, std::move(trials), source_.shape.bytes() + measurement.result.bytes(),
                engine_, repeats_);
  return measurement;
}

std::vector<Baseline> Bench::baselines() const {
  return measure_baselines(pipeline_, source_, checker_, repeats_);
}

} // namespace texel::compare
