#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace texel::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&"; // Keeps a leading dot or quote from starting a request.
  for (const char letter : text) {
    const std::size_t special = std::string_view("\\-'`^").find(letter);
    constexpr std::array replacements = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha"};
    escaped += special < replacements.size() ? replacements.at(special) : std::string(1, letter);
  }
  return escaped;
}

std::string man_section(const Subcommand& command) {
  std::string text = fmt::format(".SH \"texel {0}\"\n\\fBtexel {0}\\fR {1}\n.PP\n{2}.\n",
                                 command.name, roff(command.usage), roff(command.summary));
  Options options;
  const Action owner = command.declare(options);
  std::string heading;
  for (const Option& option : options.list()) {
    if (std::exchange(heading, option.heading) != option.heading) {
      text += fmt::format(".SS \"{}\"\n", roff(heading));
    }
    text +=
        fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(option.names),
                    roff(option.suffix.empty() ? " " + option.syntax : "[=" + option.suffix + "]"),
                    roff(option.help));
  }
  text += ".SS Examples\n.EX\n";
  for (const std::string_view example : split(stripped(command.examples), '\n')) {
    text += roff(example) + "\n";
  }
  return text + ".EE\n";
}

Exit print_man_page() {
  std::string page = ".TH TEXEL 1 \"\" \"texel " TEXEL_VERSION "\"\n"
                     ".SH NAME\ntexel \\- scale, zoom and filter images with OpenCL\n"
                     ".SH SYNOPSIS\n\\fBtexel\\fR COMMAND [ARGUMENT...]\n";
  for (const Subcommand& command : subcommands()) {
    page += man_section(command);
  }
  print_result(page + ".SH \"EXIT STATUS\"\n" + std::string(exit_statuses));
  return Exit::done;
}

} // namespace

Subcommand man_command() {
  return {"man", "", "Print the manual page", "texel man | man -l -\n",
          [](Options& /*options*/) -> Action { return print_man_page; }};
}

} // namespace texel::cli
