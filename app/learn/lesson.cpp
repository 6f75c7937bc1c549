#include "host.hpp"
#include "learn/lessons/experiments.hpp"
#include "plan/program.hpp"

#include <algorithm>

namespace texel::learn {
namespace {

std::string lesson_path(std::string_view folder, std::string_view name, std::string_view ending) {
  std::string path = fmt::format("{}{}.{}", folder, name, ending);
  std::ranges::replace(path, '-', '_');
  return path;
}

template <typename Work> void naming_errors(const Work& work) {
  try {
    work();
  } catch (const cl::Error& error) {
    throw Error(host::description_of(error));
  }
}

void check_exercise(const Exercise& exercise, const Lab& lab, Results& results) {
  try {
    naming_errors([&] { exercise.check(lab, results); });
  } catch (const Error& error) {
    results.check(exercise.kernel, "runs", error.what());
  }
}

} // namespace

void Results::show(std::string name, report::Html figures, std::string finding) {
  exhibits.push_back({std::move(name), std::move(figures), std::move(finding)});
}

void Results::check(std::string_view kernel, std::string claim, std::string fault) {
  checks.push_back({std::string(kernel), std::move(claim), std::move(fault)});
}

bool Results::is_right(std::string_view kernel) const {
  return std::ranges::contains(checks, kernel, &Check::kernel) && failures(kernel).empty();
}

std::vector<std::string> Results::failures(std::string_view kernel) const {
  std::vector<std::string> sentences;
  for (const Check& each : checks) {
    if (!each.passed() && (kernel.empty() || each.kernel == kernel)) {
      sentences.push_back(fmt::format("{}: {}", each.name(), each.fault));
    }
  }
  return sentences;
}

std::string_view Lesson::marked_kernel_text() const {
  return kernel_file(lesson_path("lessons/", name, "cl"));
}
std::string_view Lesson::host_text() const {
  return lesson_file(lesson_path("lessons/", name, "cpp"));
}
std::string_view Lesson::page_text() const { return lesson_file(lesson_path("text/", name, "md")); }
std::string_view Lesson::example_text() const { return example_file(fmt::format("{}.cpp", name)); }
std::string_view Lesson::title() const { return split(page_text(), '\n').front().substr(2); }

std::span<const Lesson> lessons() {
  static const std::vector<Lesson> all = {
      image_vs_buffer_lesson(), samplers_lesson(),    float4_lesson(), offsets_lesson(),
      scale_and_zoom_lesson(),  work_groups_lesson(), events_lesson(), reduce_and_scan_lesson()};
  return all;
}

const Lesson& find_lesson(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Lesson& lesson : lessons()) {
    names.push_back(lesson.name);
  }
  return lessons()[detail::index_of_name("lesson", names, name)];
}

void check_device(const Lesson& lesson, const Device& device) {
  if (lesson.needs_images && !device.has_images) {
    throw UnsupportedError(fmt::format("{} needs image objects, and {} has none; try --device",
                                       lesson.name, device.name));
  }
}

Results run_lesson(const Lesson& lesson, const Setup& setup) {
  check_device(lesson, setup.device);
  Results results;
  naming_errors([&] {
    const Lab lab(setup);
    for (const Exercise& exercise : lesson.exercises) {
      check_exercise(exercise, lab, results);
    }
    lesson.experiment(lab, results);
  });
  return results;
}

Results run_exercise(const Exercise& exercise, const Setup& setup) {
  Results results;
  naming_errors([&] { check_exercise(exercise, Lab(setup), results); });
  return results;
}

Results run_procedure(Procedure procedure, const Setup& setup) {
  Results results;
  naming_errors([&] { procedure(Lab(setup), results); });
  return results;
}

} // namespace texel::learn
