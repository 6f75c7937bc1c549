#pragma once

// A lesson is three files: kernels/lessons/NAME.cl, the experiment that runs those kernels in
// lessons/NAME.cpp, and the page's words in text/NAME.md.

#include "report/html.hpp"

#include <texel/device.hpp>

#include <vector>

namespace texel::learn {

/// What an experiment saw.
struct Results {
  struct Exhibit {
    std::string name; ///< The text places it with `@show NAME`.
    report::Html figures;
    std::string finding; ///< Computed from the measurements.
  };
  /// A kernel's output against what the host works out.
  struct Check {
    std::string claim;
    bool holds = false;
  };
  std::vector<Exhibit> exhibits;
  std::vector<Check> checks;

  void show(std::string name, report::Html figures, std::string finding);
  void check(std::string claim, bool holds);
  std::vector<std::string> failed_checks() const;
};

class Lab;

struct Lesson {
  std::string_view name;
  std::string_view summary;
  void (*experiment)(const Lab&, Results&);
  bool needs_images = true;

  std::string_view kernel_text() const;
  std::string_view host_text() const;
  std::string_view page_text() const;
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

Results run_lesson(const Lesson& lesson, const Setup& setup);

} // namespace texel::learn

namespace texel {

/// The text of app/learn/PATH, which the build embeds.
std::string_view lesson_file(std::string_view path);

} // namespace texel
