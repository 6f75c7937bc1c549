#include "batch/workload.hpp"

#include "compute/selection.hpp"
#include "plan/launches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel::batch {
namespace {

// Round figures for common hardware. They need only be right within a few times, since near the
// point where they decide, either device does about as well.
constexpr double vector_lanes = 8;
constexpr double core_taps_per_second = vector_lanes * 2e9;
constexpr double link_bytes_per_second = 10e9;
constexpr double taps_per_coded_byte = 100;
constexpr double taps_per_decoded_sample = 5;
constexpr double gpu_start_seconds = 0.3;

constexpr std::size_t most_headers_read = 8;

// The taps for each sample of a step's result.

double taps_per_sample(const family::Resample& resample, const Step& step) {
  const double x_step = resample.window.width / step.result.size.width;
  const double y_step = resample.window.height / step.result.size.height;
  // The first axis is filtered at the source's length along the other.
  return 2 * support_of(resample.filter) * (std::max(1.0, y_step) * x_step + std::max(1.0, x_step));
}
double taps_per_sample(const family::Symmetric& filter, const Step& /*step*/) {
  return 2.0 * filter.weights.size();
}
/// Neighbours share their partial results.
double taps_per_sample(const family::Slide& slide, const Step& /*step*/) {
  return 1 + 2 * std::log2(2 * slide.radius + 1);
}
/// A large median takes no more than a histogram's 256 counts.
double taps_per_sample(const family::Stencil& stencil, const Step& step) {
  return std::min(taps_per_pixel(stencil, step), step.maths.ranks ? 256.0 : HUGE_VAL);
}
/// Each lane loads from a place of its own.
double taps_per_sample(const family::Warp& warp, const Step& /*step*/) {
  return vector_lanes * taps_per_pixel(warp);
}
double taps_per_sample(const family::Lookup& /*lookup*/, const Step& /*step*/) {
  return 2 * vector_lanes;
}
double taps_per_sample(const auto& /*other*/, const Step& /*step*/) { return 1; }

bool allows_strips(Variant variant) {
  const bool is_open =
      variant.schedule == Schedule::automatic || variant.schedule == Schedule::strip;
  return is_open && !is_image(variant.layout) && variant.sampling != Sampling::sampler;
}

DeviceChoice taken(const Device& device, const std::string& cause) {
  return {device, fmt::format("{} was taken because {}.", device.name, cause)};
}

} // namespace

Workload workload_of(const Recipe& recipe, Shape source) {
  Workload work{.suits_strips = allows_strips(recipe.variant)};
  for (const Pipeline& pipeline : recipe.pipelines) {
    work.suits_strips = work.suits_strips && !has_users_kernel(pipeline);
    work.bytes += static_cast<double>(source.bytes() + largest_result(pipeline, source).bytes());
    for (const Step& step : lower(pipeline, source)) {
      const auto pixels = static_cast<double>(step.result.size.pixels());
      work.taps +=
          pixels * step.result.format.channels *
          std::visit([&](const auto& kind) { return taps_per_sample(kind, step); }, step.family);
    }
  }
  return work;
}

Workload estimate_workload(std::span<const Job> jobs, const Recipe& recipe) {
  const auto weight_of = [](const Job* job) { return static_cast<double>(job->version.bytes) + 1; };
  std::vector<const Job*> largest;
  double all_weight = 0;
  for (const Job& job : jobs) {
    if (job.error.empty()) {
      all_weight += weight_of(largest.emplace_back(&job));
    }
  }
  std::ranges::stable_sort(largest, std::greater{}, weight_of);
  largest.resize(std::min(largest.size(), most_headers_read));

  Workload total;
  double read_weight = 0;
  for (const Job* job : largest) {
    try {
      const Decoder decoder = open_decoder(*job, recipe);
      Workload frame = workload_of(recipe, upright_shape(decoder.frame()));
      if (!recipe.exact && decoder.jpeg_scan()) { // The device decodes it, and is sent the file.
        const auto coded = static_cast<double>(decoder.source().size());
        const auto samples = static_cast<double>(decoder.frame().shape.bytes());
        frame.taps += taps_per_coded_byte * coded + taps_per_decoded_sample * samples;
        frame.bytes += coded - static_cast<double>(recipe.pipelines.size()) * samples;
      }
      const int frames = recipe.frame ? 1 : decoder.sequence().frames;
      total = {total.taps + frames * frame.taps, total.bytes + frames * frame.bytes,
               frame.suits_strips};
      read_weight += weight_of(job);
    } catch (const std::exception&) {
      all_weight -= weight_of(job); // Its worker will report it.
    }
  }
  const double scale = read_weight > 0 ? all_weight / read_weight : 0;
  return {total.taps * scale, total.bytes * scale, total.suits_strips};
}

DeviceChoice choose_for_work(const std::vector<Device>& devices,
                             const std::function<Workload()>& workload) {
  const Device best = best_device(devices, "auto");
  if (best.is_cpu || !best.is_gpu) {
    return taken(best, "there is no GPU to use");
  }
  std::vector<Device> cpus;
  std::ranges::copy_if(devices, std::back_inserter(cpus), [](const Device& device) {
    return prefers_strips(device) && device.lacks.empty();
  });
  if (cpus.empty()) {
    return taken(best, "there is no CPU device that runs strips");
  }
  const Workload work = workload();
  if (!work.suits_strips) {
    return taken(best, "a CPU cannot run this kernel or variant in strips");
  }
  const Device cpu = best_device(cpus, "auto");
  const double cpu_seconds = work.taps / (core_taps_per_second * cpu.compute_units);
  const double gpu_seconds =
      gpu_start_seconds + (best.shares_host_memory ? 0 : work.bytes / link_bytes_per_second);
  const bool is_light = cpu_seconds < gpu_seconds;
  return taken(is_light ? cpu : best,
               fmt::format("the work, about {:.1f} taps for each byte, would take the CPU {} time "
                           "than starting the GPU and moving the pixels",
                           work.taps / std::max(1.0, work.bytes), is_light ? "less" : "more"));
}

DeviceChoice choose_for_jobs(const std::string& selector, std::span<const Job> jobs,
                             const Recipe& recipe, int ranks) {
  if (const std::string wanted = selector_in_force(selector); wanted != "auto") {
    return taken(find_device(wanted), fmt::format("'{}' was asked for", wanted));
  }
  return choose_for_work(list_devices(), [&] {
    const Workload all = estimate_workload(jobs, recipe);
    return Workload{all.taps / ranks, all.bytes / ranks, all.suits_strips};
  });
}

} // namespace texel::batch
