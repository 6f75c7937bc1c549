#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/text.hpp"
#include "learn/page.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "report/file.hpp"
#include "report/table.hpp"

#include <fmt/core.h>

#include <bit>

namespace texel::cli {
namespace {

struct LearnArguments {
  std::vector<std::string> names;
  std::string folder = "lessons";
  std::string kernel;
  int side = learn::Setup().side;
  std::string device;
};

/// As much as any kernel file or page holds.
std::string text_of_file(const std::string& path) try {
  const Bytes bytes = Source::open(path).head(std::size_t{1} << 20);
  return {bytes.begin(), bytes.end()};
} catch (const Error& error) {
  throw UsageError(fmt::format("{}: {}", path, error.what()));
}

void list_lessons() {
  report::Table table{{{"Lesson"}, {"Shows"}}};
  for (const learn::Lesson& lesson : learn::lessons()) {
    table.rows.push_back({std::string(lesson.name), std::string(lesson.summary)});
  }
  print_result(fmt::format("{}\nNew to OpenCL? Take them in this order: texel learn {}\n",
                           to_text(table), learn::lessons().front().name));
}

void check_page_is_ours(const std::string& page) {
  const FileStatus status = file_status(page);
  if (status.exists() && (status.kind != FileKind::regular ||
                          text_of_file(page).find(learn::page_signature) == std::string::npos)) {
    throw UsageError(fmt::format("{} is not a lesson's page; choose another folder with -o", page));
  }
}

std::string rerun_command(const learn::Lesson& lesson, const LearnArguments& arguments,
                          const std::string& kernel) {
  std::string command = fmt::format("texel learn {} -o {} --kernel {}", lesson.name,
                                    shell_word(arguments.folder), shell_word(kernel));
  if (arguments.side != LearnArguments().side) {
    command += fmt::format(" --size {}", arguments.side);
  }
  return arguments.device.empty() ? command : command + " --device " + shell_word(arguments.device);
}

/// A student's edits are never replaced.
void leave_kernel_file(const std::string& path, std::string_view text) {
  if (!file_status(path).exists()) {
    report::save_text(path, text);
  } else if (text_of_file(path) != text) {
    print_file_error(path, "it differs from the kernels that ran; add --kernel to run it");
  }
}

/// Returns whether every check passed.
bool teach(const learn::Lesson& lesson, const LearnArguments& arguments) {
  const std::string stem = std::filesystem::path(arguments.folder) / lesson.name;
  const std::string page = stem + ".html";
  const bool is_edited = !arguments.kernel.empty();
  learn::Setup setup{.kernel_name = is_edited ? arguments.kernel : stem + ".cl",
                     .side = arguments.side};
  setup.kernel_text = is_edited ? text_of_file(arguments.kernel) : lesson.kernel_text();
  check_page_is_ours(page);
  setup.device = find_device(arguments.device);

  print_result(fmt::format("{} on {}\n", lesson.name, setup.device.name));
  const learn::Results results = run_lesson(lesson, setup);
  for (const learn::Results::Exhibit& exhibit : results.exhibits) {
    print_result(report::wrapped_text(exhibit.finding, "- "));
  }
  const std::string rerun = rerun_command(lesson, arguments, setup.kernel_name);
  report::save_text(page, lesson_page(lesson, setup, results, rerun));
  if (!is_edited) {
    leave_kernel_file(setup.kernel_name, setup.kernel_text);
  }
  print_result(report::wrapped_text(fmt::format("Open {} in a browser.", page)));
  for (const std::string& claim : results.failed_checks()) {
    print_error(fmt::format("a check failed: {}", claim));
  }
  return results.failed_checks().empty();
}

Exit run_learn(const LearnArguments& arguments) {
  if (!std::has_single_bit(static_cast<unsigned>(arguments.side))) {
    throw UsageError(fmt::format("--size {} is not a power of two, such as 2048", arguments.side));
  }
  const bool takes_all = !arguments.names.empty() && arguments.names.front() == "all";
  if (!arguments.kernel.empty() && (arguments.names.empty() || takes_all)) {
    throw UsageError("--kernel needs the name of the one lesson that it is for");
  }
  if (arguments.names.empty()) {
    list_lessons();
    return Exit::done;
  }
  exit_on_interrupt([] {});
  bool passed = true;
  for (const learn::Lesson& lesson :
       takes_all ? learn::lessons() : std::span(&learn::find_lesson(arguments.names.front()), 1)) {
    try {
      passed = teach(lesson, arguments) && passed;
    } catch (const UnsupportedError& error) {
      print_error(error.what());
      passed = false;
    }
  }
  return passed ? Exit::done : Exit::some_failed;
}

Action declare_learn(Options& options) {
  const auto arguments = std::make_shared<LearnArguments>();
  options.operands("one lesson", arguments->names, 0, 1);
  options.text("-o,--output", "FOLDER", "Where the page and the kernel file go (default: lessons)",
               arguments->folder);
  options.text("--kernel", "FILE.cl", "Run your edited copy of the lesson's kernels",
               arguments->kernel);
  options.integer("--size", "The side of the images that are timed, a power of two (default 1024)",
                  arguments->side, 64, 2048);
  add_device_option(options, arguments->device);
  return [arguments] { return run_learn(*arguments); };
}

} // namespace

Subcommand learn_command() {
  return {"learn", "[LESSON|all] [-o FOLDER]",
          "Run an OpenCL lesson and write its page; no name lists them",
          "texel learn image-vs-buffer\n"
          "texel learn samplers -o week2\n"
          "texel learn samplers -o week2 --kernel week2/samplers.cl\n",
          declare_learn};
}

} // namespace texel::cli
