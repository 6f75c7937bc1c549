#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/spelling.hpp"
#include "options/parser.hpp"
#include "platform/process.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace texel::cli {
namespace {

std::string overview() {
  std::string commands;
  std::string examples;
  for (const Subcommand& command : subcommands()) {
    commands += fmt::format("  {:<12}{}\n", command.name, command.summary);
    examples += fmt::format("  {}\n", command.examples.substr(0, command.examples.find('\n')));
  }
  return fmt::format("Scale, zoom and filter images with OpenCL.\n\n"
                     "Usage: texel COMMAND [ARGUMENT...]\n"
                     "       texel COMMAND --help\n"
                     "       texel --version\n\n"
                     "Commands:\n{}\nExamples:\n{}\n"
                     "Exit status: {}",
                     commands, examples, exit_statuses);
}

Exit run_command(const Subcommand& command, std::span<const std::string> words) {
  Options options;
  const Action action = command.declare(options);
  refuse_foreign_options(options, words);
  if (const std::optional<std::string> help = parse_words(command, options, words)) {
    print_result(*help);
    return Exit::done;
  }
  give_driver_a_cache();
  return action();
}

Exit dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return Exit::usage;
  }
  const std::string& name = words.front();
  if (name == "help" && words.size() > 1) {
    return dispatch({words[1], "--help"});
  }
  if (name == "help" || name == "--help" || name == "-h") {
    print_result(overview());
    return Exit::done;
  }
  if (name == "--version") {
    print_result("texel " TEXEL_VERSION "\n");
    return Exit::done;
  }
  std::vector<std::string_view> names;
  for (const Subcommand& command : subcommands()) {
    if (command.name == name) {
      return run_command(command, std::span(words).subspan(1));
    }
    names.push_back(command.name);
  }
  throw UsageError(fmt::format("unknown command '{}'; use {}", name, joined_names(names)));
}

Exit run_program(const std::vector<std::string>& words) {
  try {
    return dispatch(words);
  } catch (const std::exception& error) {
    print_error(error.what());
    return exit_for(error);
  }
}

} // namespace
} // namespace texel::cli

int main(int count, char** words) {
  const texel::cli::Exit status = texel::cli::run_program({words + 1, words + count});
  std::fflush(nullptr);
  // Unloading an OpenCL driver takes as long as converting a small file.
  std::_Exit(static_cast<int>(status));
}
