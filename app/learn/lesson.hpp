#pragma once

// A lesson is four files: kernels/lessons/NAME.cl, the experiment and the checks that run those
// kernels in lessons/NAME.cpp, the page's words in text/NAME.md, and a program of its own in
// examples/NAME.cpp.

#include "report/html.hpp"

#include <texel/device.hpp>

#include <vector>

namespace texel::learn {

/// A kernel's output in one case, against what the host works out.
struct Check {
  std::string kernel;
  std::string claim; ///< Follows the kernel's name: "gives the sums".
  std::string fault; ///< Where it first went wrong. Empty if it passed.

  bool passed() const { return fault.empty(); }
  std::string name() const { return kernel + ' ' + claim; }
};

/// What an experiment saw.
struct Results {
  struct Exhibit {
    std::string name; ///< The text places it with `@show NAME`.
    report::Html figures;
    std::string finding; ///< Computed from the measurements.
  };
  std::vector<Exhibit> exhibits;
  std::vector<Check> checks;

  void show(std::string name, report::Html figures, std::string finding);
  void check(std::string_view kernel, std::string claim, std::string fault);
  /// Whether the kernel has been checked, and has passed every time.
  bool is_right(std::string_view kernel) const;
  /// A sentence for each check that failed: of one kernel, or of all.
  std::vector<std::string> failures(std::string_view kernel = {}) const;
};

class Lab;
using Procedure = void (*)(const Lab&, Results&);

/// A kernel with a gap. It is done when every check of that kernel passes.
struct Exercise {
  std::string_view kernel;
  Procedure check; ///< Runs no other exercise's kernel, so that each is marked on its own.
};

struct Lesson {
  std::string_view name;
  std::string_view summary;
  Procedure experiment;
  std::vector<Exercise> exercises;
  bool needs_images = true;

  /// With the lines that mark the answers; see gaps.hpp.
  std::string_view marked_kernel_text() const;
  std::string_view host_text() const;
  std::string_view page_text() const;
  std::string_view example_text() const;
  std::string_view title() const;
};

/// In the order to take them.
std::span<const Lesson> lessons();
/// Throws a UsageError that lists the names.
const Lesson& find_lesson(std::string_view name);

struct Setup {
  Device device;
  std::string kernel_name; ///< The file that compile errors point into.
  std::string kernel_text;
  int side = 1024; ///< Of the images that are timed: a power of two, 64 or more.
};

/// Throws an UnsupportedError if the device cannot run the lesson.
void check_device(const Lesson& lesson, const Device& device);

/// Checks the exercises, and then runs the experiment. Throws if the kernels do not compile.
Results run_lesson(const Lesson& lesson, const Setup& setup);

/// Only one exercise's checks. A kernel that is missing or will not launch fails one.
Results run_exercise(const Exercise& exercise, const Setup& setup);
/// Compiles the kernels, and runs only this.
Results run_procedure(Procedure procedure, const Setup& setup);

} // namespace texel::learn

namespace texel {

/// The texts of app/learn/PATH and examples/PATH, which the build embeds.
std::string_view lesson_file(std::string_view path);
std::string_view example_file(std::string_view path);

} // namespace texel
