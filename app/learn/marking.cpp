#include "learn/marking.hpp"

#include "platform/child.hpp"

#include <texel/error.hpp>

#include <ranges>

namespace texel::learn {
namespace {

/// The three parts of each check, with a null after each.
std::string packed(const std::vector<Check>& checks) {
  std::string text;
  for (const Check& check : checks) {
    text += check.kernel + '\0' + check.claim + '\0' + check.fault + '\0';
  }
  return text;
}

std::vector<Check> unpacked(std::string_view text) {
  const auto parts = std::views::split(text, '\0') | std::ranges::to<std::vector<std::string>>();
  std::vector<Check> checks;
  for (std::size_t i = 0; i + 2 < parts.size(); i += 3) {
    checks.push_back({parts[i], parts[i + 1], parts[i + 2]});
  }
  return checks;
}

} // namespace

Marks mark(const Lesson& lesson, Setup setup, const std::string& selector, int seconds) {
  const auto find_its_device = [&] {
    setup.device = find_device(selector);
    check_device(lesson, setup.device);
  };
  Marks marks;
  const ChildOutcome search = run_in_child([&] {
    find_its_device();
    return setup.device.name;
  });
  if (!search.failure.empty()) {
    find_its_device(); // That is no fault of the submission's, so it is thrown here too.
    throw Error(search.failure);
  }
  marks.device = search.answer;

  const auto run_part = [&](std::string_view subject, const char* claim, const auto& part) {
    const ChildOutcome outcome = run_in_child(
        [&] {
          keep_off_stdout(); // A kernel may call printf.
          find_its_device();
          return packed(part().checks);
        },
        seconds);
    marks.results.check(subject, claim, outcome.failure);
    marks.results.checks.append_range(unpacked(outcome.answer));
    return outcome.failure.empty();
  };
  const Procedure nothing = [](const Lab& /*lab*/, Results& /*results*/) {};
  if (!run_part("the file", "compiles", [&] { return run_procedure(nothing, setup); })) {
    return marks;
  }
  bool all_finish = true;
  for (const Exercise& exercise : lesson.exercises) {
    all_finish &=
        run_part(exercise.kernel, "finishes", [&] { return run_exercise(exercise, setup); });
  }
  if (all_finish) {
    run_part("the experiment", "finishes", [&] { return run_procedure(lesson.experiment, setup); });
  }
  return marks;
}

} // namespace texel::learn
