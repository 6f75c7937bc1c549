#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "learn/folder.hpp"
#include "learn/gaps.hpp"
#include "learn/marking.hpp"
#include "options/shared_options.hpp"
#include "platform/child.hpp"
#include "platform/process.hpp"
#include "report/table.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <bit>

namespace texel::cli {
namespace {

struct LearnArguments {
  std::vector<std::string> names;
  std::string folder = "lessons";
  std::string kernel;
  std::optional<int> side;
  std::string device;
  bool assignment = false;
  bool json = false;
  int time_limit = 30;
};

/// Marking reports no times, so its images can be small.
constexpr int marking_side = 64;

void list_lessons() {
  report::Table table{{{"Lesson"}, {"Shows"}}};
  for (const learn::Lesson& lesson : learn::lessons()) {
    table.rows.push_back({std::string(lesson.name), std::string(lesson.summary)});
  }
  print_result(fmt::format("{}\nNew to OpenCL? Take them in this order: texel learn {}\n",
                           to_text(table), learn::lessons().front().name));
}

learn::Setup setup_for(const learn::Lesson& lesson, const LearnArguments& arguments) {
  const bool is_edited = !arguments.kernel.empty();
  return {.kernel_name = is_edited ? arguments.kernel : fmt::format("{}.cl", lesson.name),
          .kernel_text = is_edited ? learn::text_of_file(arguments.kernel) : model_kernels(lesson),
          .side = arguments.side.value_or(arguments.json ? marking_side : learn::Setup().side)};
}

learn::Edition edition_for(const LearnArguments& arguments, const learn::Setup& setup) {
  if (arguments.kernel.empty()) {
    return arguments.assignment ? learn::Edition::handout : learn::Edition::lesson;
  }
  return arguments.assignment || learn::is_assignment(setup.kernel_text)
             ? learn::Edition::submission
             : learn::Edition::lesson;
}

std::string rerun_command(const learn::Lesson& lesson, const LearnArguments& arguments,
                          const std::string& kernel) {
  std::string command = fmt::format("texel learn {} -o {} --kernel {}", lesson.name,
                                    shell_word(arguments.folder), shell_word(kernel));
  if (arguments.side) {
    command += fmt::format(" --size {}", *arguments.side);
  }
  return arguments.device.empty() ? command : command + " --device " + shell_word(arguments.device);
}

void print_exercises(const learn::Lesson& lesson, const learn::Results& results) {
  for (int number = 0; const learn::Exercise& exercise : lesson.exercises) {
    print_result(fmt::format("Exercise {} ({}): {}\n", ++number, exercise.kernel,
                             results.is_right(exercise.kernel) ? "passed" : "FAILED"));
  }
}

/// One mistake tends to fail many checks, so each kernel's first stands for the rest.
void print_failures(const learn::Results& results) {
  std::set<std::string> named;
  for (const learn::Check& check : results.checks) {
    if (!check.passed() && named.insert(check.kernel).second) {
      const std::vector<std::string> all = results.failures(check.kernel);
      print_error(fmt::format("a check failed: {}{}", all.front(),
                              all.size() > 1 ? fmt::format(" (and {} more)", all.size() - 1) : ""));
    }
  }
}

/// Returns whether every check passed. `run` is all the lessons that are being written.
bool teach(const learn::Lesson& lesson, learn::Setup setup, const LearnArguments& arguments,
           std::span<const learn::Lesson> run) {
  const learn::Edition edition = edition_for(arguments, setup);
  const learn::LessonFolder folder(arguments.folder, lesson, edition);
  folder.check();
  setup.device = find_device(arguments.device);

  print_result(fmt::format("{} on {}\n", lesson.name, setup.device.name));
  const learn::Results results = run_lesson(lesson, setup);
  for (const learn::Results::Exhibit& exhibit : results.exhibits) {
    print_result(report::wrapped_text(exhibit.finding, "- "));
  }

  const bool is_edited = !arguments.kernel.empty();
  // A handout is used on other machines, from whatever folder it was put in.
  learn::PageSetting setting{
      edition,
      edition == learn::Edition::handout
          ? rerun_command(lesson, {.folder = "."}, setup.kernel_name)
          : rerun_command(lesson, arguments, is_edited ? arguments.kernel : folder.kernel_path()),
      folder.written()};
  for (const learn::Lesson& other : run) {
    if (!other.needs_images || setup.device.has_images) {
      setting.written.insert(other.name);
    }
  }
  folder.save_page(lesson_page(lesson, setup, results, setting));
  if (is_edited) {
    print_exercises(lesson, results);
  } else if (!folder.leave_kernels()) {
    print_file_error(folder.kernel_path(),
                     "it differs from the kernels that ran; add --kernel to run it");
  }
  print_result(report::wrapped_text(fmt::format("Open {} in a browser.", folder.page_path())));
  print_failures(results);
  return results.failures().empty();
}

Exit teach_all(std::span<const learn::Lesson> run, const LearnArguments& arguments) {
  exit_on_interrupt([] {});
  bool passed = true;
  for (const learn::Lesson& lesson : run) {
    try {
      passed = teach(lesson, setup_for(lesson, arguments), arguments, run) && passed;
    } catch (const UnsupportedError& error) {
      print_error(error.what());
      passed = false;
    }
  }
  return passed ? Exit::done : Exit::some_failed;
}

/// On a CPU, a kernel that crashes takes its process with it.
Exit teach_apart(const learn::Lesson& lesson, const LearnArguments& arguments) {
  const ChildOutcome outcome = run_in_child([&] {
    try {
      return std::to_string(std::to_underlying(teach_all({&lesson, 1}, arguments)));
    } catch (const std::exception& error) {
      print_error(error.what());
      return std::to_string(std::to_underlying(exit_for(error)));
    }
  });
  if (outcome.failure.empty()) {
    return static_cast<Exit>(std::stoi(outcome.answer));
  }
  LearnArguments small = arguments;
  small.side = marking_side;
  const learn::Marks marks = mark(lesson, setup_for(lesson, small), small.device, small.time_limit);
  print_exercises(lesson, marks.results);
  print_failures(marks.results);
  print_file_error(arguments.kernel,
                   fmt::format("{}, most likely by reaching outside a buffer. Oclgrind names the "
                               "line:\noclgrind {}",
                               outcome.failure, rerun_command(lesson, small, arguments.kernel)));
  return Exit::some_failed;
}

Json marks_as_json(const learn::Lesson& lesson, const std::string& file,
                   const learn::Marks& marks) {
  Json exercises = Json::array();
  int done = 0;
  for (const learn::Exercise& exercise : lesson.exercises) {
    const bool passed = marks.results.is_right(exercise.kernel);
    exercises.push_back(
        {{"number", exercises.size() + 1}, {"kernel", exercise.kernel}, {"passed", passed}});
    done += passed ? 1 : 0;
  }
  Json checks = Json::array();
  for (const learn::Check& check : marks.results.checks) {
    Json& entry = checks.emplace_back(Json{{"name", check.name()}, {"passed", check.passed()}});
    const auto exercise =
        std::ranges::find(lesson.exercises, check.kernel, &learn::Exercise::kernel);
    if (exercise != lesson.exercises.end()) {
      entry["exercise"] = exercise - lesson.exercises.begin() + 1;
    }
    if (!check.passed()) {
      entry["fault"] = check.fault;
    }
  }
  return {{"lesson", lesson.name},  {"file", file},
          {"device", marks.device}, {"passed", marks.results.failures().empty()},
          {"score", done},          {"out_of", lesson.exercises.size()},
          {"exercises", exercises}, {"checks", checks}};
}

Exit mark_all(std::span<const learn::Lesson> run, const LearnArguments& arguments) {
  bool passed = true;
  for (const learn::Lesson& lesson : run) {
    const learn::Setup setup = setup_for(lesson, arguments);
    const learn::Marks marks = mark(lesson, setup, arguments.device, arguments.time_limit);
    print_json(marks_as_json(lesson, setup.kernel_name, marks));
    passed = passed && marks.results.failures().empty();
  }
  return passed ? Exit::done : Exit::some_failed;
}

Exit run_learn(const LearnArguments& arguments) {
  if (arguments.side && !std::has_single_bit(static_cast<unsigned>(*arguments.side))) {
    throw UsageError(fmt::format("--size {} is not a power of two, such as 2048", *arguments.side));
  }
  const bool takes_all = !arguments.names.empty() && arguments.names.front() == "all";
  if (!arguments.kernel.empty() && (arguments.names.empty() || takes_all)) {
    throw UsageError("--kernel needs the name of the one lesson that it is for");
  }
  if (arguments.json && arguments.assignment && arguments.kernel.empty()) {
    throw UsageError("--json marks a file and writes nothing, so it cannot make an --assignment");
  }
  if (arguments.names.empty()) {
    if (arguments.json || arguments.assignment) {
      throw UsageError("name a lesson, or all; `texel learn` lists them");
    }
    list_lessons();
    return Exit::done;
  }
  const std::span<const learn::Lesson> run =
      takes_all ? learn::lessons() : std::span(&learn::find_lesson(arguments.names.front()), 1);
  if (arguments.json) {
    return mark_all(run, arguments);
  }
  return arguments.kernel.empty() ? teach_all(run, arguments) : teach_apart(run.front(), arguments);
}

Action declare_learn(Options& options) {
  const auto arguments = std::make_shared<LearnArguments>();
  options.operands("one lesson", arguments->names, 0, 1);
  options.text("-o,--output", "FOLDER",
               "Where the page, the kernels and the host program go (default: lessons)",
               arguments->folder);
  options.text("--kernel", "FILE.cl", "Run your edited copy of the lesson's kernels",
               arguments->kernel);
  options.flag("--assignment", "Write a handout without answers, and kernels with gaps",
               arguments->assignment);
  options.flag("--json", "Mark the kernels: print each check as JSON, and write no file",
               arguments->json);
  options.integer("--time-limit", "The seconds that --json gives each exercise (default 30)",
                  arguments->time_limit, 1, 86400);
  options.integer("--size", "The side of the images that are timed, a power of two (default 1024)",
                  arguments->side, 64, 2048);
  add_device_option(options, arguments->device);
  return [arguments] { return run_learn(*arguments); };
}

} // namespace

Subcommand learn_command() {
  return {{"learn", "[LESSON|all] [-o FOLDER]",
           "Run an OpenCL lesson and write its page; no name lists them",
           "texel learn image-vs-buffer\n"
           "texel learn samplers -o week2\n"
           "texel learn samplers -o week2 --kernel week2/samplers.cl\n"
           "texel learn all --assignment -o handouts\n"
           "texel learn samplers --kernel submission.cl --json\n"},
          declare_learn};
}

} // namespace texel::cli
