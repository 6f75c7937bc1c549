#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"

#include <texel/pipeline.hpp>
#include <texel/variant.hpp>

#include <fmt/format.h>

namespace texel::cli {
namespace {

template <typename Enum> std::string values_case(std::string_view option) {
  return fmt::format("    {}) words='{}' ;;\n", option, fmt::join(Names<Enum>::names, " "));
}

std::string options_case(const Subcommand& command) {
  Options options;
  const Action owner = command.declare(options);
  std::string names = "--help";
  for (const Option& option : options.list()) {
    names += fmt::format(" {}", fmt::join(split(option.names, ','), " "));
  }
  return fmt::format("    {}:-*) words='{}' ;;\n", command.name, names);
}

Exit print_completion() {
  std::vector<std::string_view> commands;
  std::string options;
  for (const Subcommand& command : subcommands()) {
    commands.push_back(command.name);
    options += options_case(command);
  }
  const std::string values = values_case<Filter>("--filter") + values_case<Edge>("--edge") +
                             values_case<Flip>("--flip") + values_case<Layout>("--layout") +
                             values_case<Sampling>("--sampling") +
                             values_case<Schedule>("--schedule");
  print_result(fmt::format(R"(_texel() {{
  local words=
  case ${{COMP_WORDS[1]}}:$2 in
{}  esac
  case $3 in
{}  esac
  if ((COMP_CWORD == 1)); then words='{} --help --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _texel texel
)",
                           options, values, fmt::join(commands, " ")));
  return Exit::done;
}

} // namespace

Subcommand completion_command() {
  return {"completion", "", "Print the tab completion for bash", "source <(texel completion)\n",
          [](Options& /*options*/) -> Action { return print_completion; }};
}

} // namespace texel::cli
