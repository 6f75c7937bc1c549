// A pipeline as command-line text, in both directions.

#include "core/text.hpp"
#include "ops/catalogue.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace texel {
namespace {

std::vector<std::string> shell_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && trim(text.substr(i, 1)).empty()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      const bool escapes = quote == 0 && letter == '\\' && i + 1 < text.size();
      words.back() += escapes ? text[++i] : letter;
    }
  }
  if (quote != 0) {
    throw UsageError(fmt::format("a {} is not closed in: {}", quote, text));
  }
  return words;
}

void add_option(Pipeline& pipeline, const std::string& name, std::string_view value) {
  if (name == "filter") {
    pipeline.filter(parse_name<Filter>(value));
  } else if (name == "edge") {
    pipeline.edge(parse_name<Edge>(value));
  } else if (name == "background") {
    pipeline.background(Colour::parse(value));
  } else if (name != "linear") {
    pipeline.add(name, value);
  } else if (value.empty()) {
    pipeline.linear();
  } else {
    throw UsageError("--linear takes no value");
  }
}

bool takes_value(const std::string& name) {
  const Entry* entry = find_entry(name);
  return entry != nullptr ? entry->takes_value()
                          : name == "filter" || name == "edge" || name == "background";
}

std::string changed_settings(const Settings& before, const Settings& now, bool edge_varies) {
  std::string text;
  if (now.filter && now.filter != before.filter) {
    text += fmt::format(" --filter {}", name_of(*now.filter));
  }
  if (now.edge != before.edge || edge_varies) {
    text += fmt::format(" --edge {}", name_of(now.edge));
  }
  if (now.linear && !before.linear) {
    text += " --linear";
  }
  if (now.background && now.background != before.background) {
    const auto [red, green, blue, alpha] = *now.background;
    text +=
        fmt::format(" --background {:.10g}",
                    fmt::join(std::array{red * 255, green * 255, blue * 255, alpha * 255}, ","));
  }
  return text;
}

} // namespace

Pipeline Pipeline::parse(std::string_view text) {
  const std::vector<std::string> words = shell_words(text);
  return parse(std::span<const std::string>(words));
}

Pipeline Pipeline::parse(std::span<const std::string> words) {
  Pipeline pipeline;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with("--")) {
      throw UsageError(
          fmt::format("expected an operation such as --blur 2, but found {}", shell_word(word)));
    }
    const std::size_t equals = word.find('=');
    const std::string name = lower_case(word.substr(0, equals).substr(2));
    std::string_view value;
    if (equals != std::string_view::npos) {
      value = word.substr(equals + 1);
    } else if (takes_value(name) && i + 1 < words.size()) {
      value = words[++i];
    }
    add_option(pipeline, name, value);
  }
  return pipeline;
}

std::string to_string(const Pipeline& pipeline) {
  // A setting's first use reaches back, so a later change needs the default spelled out first.
  bool edge_varies = std::ranges::any_of(pipeline.operations(), [](const Operation& operation) {
    return operation.settings.edge != Edge::clamp;
  });
  std::string text;
  Settings settings;
  for (const Operation& operation : pipeline.operations()) {
    text += changed_settings(settings, operation.settings, std::exchange(edge_varies, false));
    settings = operation.settings;
    text += " --" + operation.name;
    text += operation.argument.empty() ? "" : " " + shell_word(operation.argument);
  }
  return text.empty() ? text : text.substr(1);
}

std::vector<OptionHelp> pipeline_options() {
  std::vector<OptionHelp> options;
  for (const Entry& entry : catalogue()) {
    if (entry.listed) {
      options.push_back({std::string(entry.name), std::string(entry.alias), syntax_of(entry),
                         std::string(entry.example), std::string(entry.help)});
    }
  }
  const auto setting = [&options](const char* name, const char* syntax, const char* example,
                                  const std::string& help) {
    options.push_back({name, "", syntax, example, help, true});
  };
  setting("filter", "NAME", "bicubic",
          fmt::format("{}; the first scales by default, and bilinear rotates",
                      fmt::join(Names<Filter>::names, ", ")));
  setting(
      "edge", "MODE", "mirror",
      fmt::format("What filters see outside the image: {}", fmt::join(Names<Edge>::names, ", ")));
  setting("linear", "", "", "Filter in linear light instead of on the stored values");
  setting("background", "COLOUR", "white",
          "A name, #rrggbb or R,G,B; by default transparent where possible, else white");
  return options;
}

} // namespace texel
