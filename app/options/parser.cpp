// The only file that includes CLI11, which is slow to compile.

#include "options/parser.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace texel::cli {
namespace {

// CLI11 gives words such as "[2024]", "{}" and "++" a meaning. A NUL at the end, which no real
// word can hold, hides them from it.
std::string shielded(const std::string& word) { return word.starts_with('-') ? word : word + '\0'; }
std::string unshielded(const std::string& word) { return word.substr(0, word.find('\0')); }

constexpr std::size_t help_indent = 30;
constexpr std::size_t help_width = 100;

class HelpFormatter : public CLI::Formatter {
public:
  HelpFormatter(const Synopsis& command, const Options& options)
      : command_(command), options_(options) {
    column_width(help_indent);
  }

  std::string make_help(const CLI::App* app, std::string, CLI::AppFormatMode mode) const override {
    std::string help = std::string(command_.summary) + "\n\nUsage: texel " +
                       std::string(command_.name) + " " + std::string(command_.usage) +
                       "\n\nExamples:\n";
    std::istringstream examples{std::string(command_.examples)};
    for (std::string line; std::getline(examples, line);) {
      help += "  " + line + "\n";
    }
    help += options_.featured().empty() ? "" : "\nTo start with (every option follows below):\n";
    for (const auto& [usage, text] : options_.featured()) {
      help += line_of(std::string(usage), std::string(text));
    }
    return help + replaced(make_groups(app, mode), "\n\n\n", "\n\n");
  }

  std::string make_option(const CLI::Option* option, bool) const override {
    const std::string& value = option->get_option_text();
    return line_of(option->get_name(false, true) + (value.starts_with("[=") ? "" : " ") + value,
                   option->get_description());
  }

private:
  static std::string line_of(const std::string& usage, const std::string& text) {
    std::ostringstream line;
    CLI::detail::format_help(line, usage, wrapped(text, help_width - help_indent), help_indent);
    return line.str();
  }

  const Synopsis& command_;
  const Options& options_;
};

void add_to(CLI::App& app, const Option& option) {
  CLI::Option* added = nullptr;
  if (!option.suffix.empty()) {
    // CLI11 gives a flag without a value as "true".
    added = app.add_flag(option.names)
                ->description(option.help)
                ->option_text("[=" + option.suffix + "]")
                ->each([&option](const std::string& value) {
                  option.take(value == "true" ? "" : value);
                });
  } else if (option.syntax.empty()) {
    added = app.add_flag_callback(
                   option.names, [&option] { option.take({}); }, option.help)
                ->disable_flag_override();
  } else {
    const auto take = [&option](const CLI::results_t& values) {
      option.take(unshielded(values.back()));
      return true;
    };
    added = app.add_option(option.names, CLI::callback_t(take), option.help)
                ->type_name(option.syntax)
                ->option_text(option.syntax);
  }
  added->group(option.heading)->trigger_on_parse();
}

void check_count(const Synopsis& command, const Operands& operands,
                 const std::vector<std::string>& given) {
  const std::string usage =
      "; usage: texel " + std::string(command.name) + " " + std::string(command.usage);
  if (given.size() < operands.least) {
    throw UsageError("expected " + operands.syntax + usage);
  }
  if (given.size() > operands.most) {
    throw UsageError("unexpected '" + given[operands.most] + "'" + usage);
  }
}

} // namespace

std::optional<std::string> parse_words(const Synopsis& command, const Options& options,
                                       std::span<const std::string> words) {
  CLI::App app;
  app.formatter(std::make_shared<HelpFormatter>(command, options));
  app.set_help_flag();
  app.allow_extras();
  for (const Option& option : options.list()) {
    add_to(app, option);
  }
  const CLI::Option* help = app.add_flag("-h,--help")->description("Show this help");

  std::vector<std::string> reversed;
  std::transform(words.rbegin(), words.rend(), std::back_inserter(reversed), shielded);
  const std::string see_help = "; see texel " + std::string(command.name) + " --help";
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what() + see_help);
  }
  if (help->count() > 0) {
    return app.help();
  }

  std::vector<std::string> operands;
  bool options_ended = false;
  for (const std::string& word : app.remaining()) {
    if (options_ended || word == "-" || !word.starts_with('-')) {
      operands.push_back(unshielded(word));
    } else if (word == "--") {
      options_ended = true;
    } else {
      throw UsageError("unknown option " + word + " (write a file of that name as ./" + word + ")" +
                       see_help);
    }
  }
  check_count(command, options.operands(), operands);
  if (options.operands().target != nullptr) {
    *options.operands().target = std::move(operands);
  }
  return std::nullopt;
}

} // namespace texel::cli
