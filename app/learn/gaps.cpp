#include "learn/gaps.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

#include <ranges>

namespace texel::learn {
namespace {

constexpr std::string_view assignment_heading = "// Assignment: ";

std::string rewritten(const Lesson& lesson, bool keeps_answers) {
  std::string text;
  bool is_answer = false;
  for (const auto part : std::views::split(stripped(lesson.marked_kernel_text()), '\n')) {
    const std::string_view line(part);
    const bool starts = stripped(line).starts_with("// Exercise ");
    const bool ends = stripped(line) == "// End of the answer.";
    if (starts && !keeps_answers) {
      text += fmt::format("{}\n{}// TODO\n", line, line.substr(0, line.find('/')));
    } else if (!starts && !ends && (keeps_answers || !is_answer)) {
      text.append(line).push_back('\n');
    }
    is_answer = starts || (is_answer && !ends);
  }
  return text;
}

} // namespace

std::string model_kernels(const Lesson& lesson) { return rewritten(lesson, true); }

std::string kernels_with_gaps(const Lesson& lesson) {
  return fmt::format(
      "{}{}. Replace each of the {} TODOs, and keep each kernel's name and arguments.\n{}",
      assignment_heading, lesson.name, lesson.exercises.size(), rewritten(lesson, false));
}

bool is_assignment(std::string_view kernel_text) {
  return kernel_text.contains(assignment_heading);
}

} // namespace texel::learn
