#include "learn/lessons/experiments.hpp"
#include "plan/program.hpp"

#include <algorithm>

namespace texel::learn {
namespace {

std::string lesson_path(std::string_view folder, std::string_view name, std::string_view ending) {
  std::string path = fmt::format("{}/{}.{}", folder, name, ending);
  std::ranges::replace(path, '-', '_');
  return path;
}

} // namespace

void Results::show(std::string name, report::Html figures, std::string finding) {
  exhibits.push_back({std::move(name), std::move(figures), std::move(finding)});
}

void Results::check(std::string claim, bool holds) { checks.push_back({std::move(claim), holds}); }

std::vector<std::string> Results::failed_checks() const {
  std::vector<std::string> claims;
  for (const Check& each : checks) {
    if (!each.holds) {
      claims.push_back(each.claim);
    }
  }
  return claims;
}

std::string_view Lesson::kernel_text() const {
  return kernel_file(lesson_path("lessons", name, "cl"));
}
std::string_view Lesson::host_text() const {
  return lesson_file(lesson_path("lessons", name, "cpp"));
}
std::string_view Lesson::page_text() const { return lesson_file(lesson_path("text", name, "md")); }

std::span<const Lesson> lessons() {
  static const std::vector<Lesson> all = {
      {"image-vs-buffer", "The same blur on an image object and on a buffer", image_vs_buffer},
      {"samplers", "Address modes, filters and normalised coordinates", samplers},
      {"float4", "What a pixel holds; scalar and vector; interleaved and planar", float4_pixels},
      {"offsets", "Origin, region, row pitch, work offsets and the half pixel", offsets},
      {"scale-and-zoom", "Inverse mapping, filters, aliasing and the weight matrix",
       scale_and_zoom},
      {"work-groups", "Items, groups, local memory, latency and bandwidth", work_groups, false},
      {"events", "Blocking calls, timestamps, several queues and the task graph", events, false},
      {"reduce-and-scan", "Histograms, tree reduction, two scans and compaction", reduce_and_scan,
       false},
  };
  return all;
}

const Lesson& find_lesson(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Lesson& lesson : lessons()) {
    names.push_back(lesson.name);
  }
  return lessons()[detail::index_of_name("lesson", names, name)];
}

Results run_lesson(const Lesson& lesson, const Setup& setup) {
  if (lesson.needs_images && !setup.device.has_images) {
    throw UnsupportedError(fmt::format("{} needs image objects, and {} has none; try --device",
                                       lesson.name, setup.device.name));
  }
  return translating_errors([&] {
    Results results;
    lesson.experiment(Lab(setup), results);
    return results;
  });
}

} // namespace texel::learn
