// A pipeline as command-line text, in both directions.

#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "ops/settings.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace texel {
namespace {

const SettingEntry* find_setting(std::string_view name) {
  const auto found = std::ranges::find(setting_entries(), name, &SettingEntry::name);
  return found != setting_entries().end() ? &*found : nullptr;
}

bool takes_value(std::string_view name) {
  const Entry* entry = find_entry(name);
  const SettingEntry* setting = find_setting(name);
  return entry != nullptr ? !entry->syntax.form.empty()
                          : setting != nullptr && !setting->form.empty();
}

[[noreturn]] void refuse(std::string_view name, std::string_view argument, const Error& error,
                         std::string_view example) {
  throw UsageError(fmt::format("--{0} {1}: {2}; for example: --{0} {3}", name, shell_word(argument),
                               error.what(), shell_word(example)));
}

} // namespace

Pipeline& Operation::append(Pipeline& pipeline, Action action) {
  const Entry& entry = entry_of(action);
  try {
    entry.syntax.check(action);
  } catch (const UsageError& error) {
    refuse(entry.name, entry.syntax.print(action), error, entry.example);
  }
  pipeline.operations_.push_back(
      std::make_shared<Operation>(std::move(action), pipeline.settings_));
  return pipeline;
}

Pipeline& Pipeline::add(std::string_view name, std::string_view argument, const LayerLoader& load) {
  const Entry* entry = find_entry(name);
  const SettingEntry* setting = find_setting(name);
  if (entry == nullptr && setting == nullptr) {
    throw UsageError(fmt::format("unknown operation --{}", name));
  }
  const bool is_exact_name = entry != nullptr ? entry->syntax.names_file : setting->names_file;
  const std::string_view text = is_exact_name ? argument : stripped(argument);
  if (!takes_value(name) && !text.empty()) {
    throw UsageError(fmt::format("--{} takes no value", name));
  }
  Action action;
  try {
    if (setting != nullptr) {
      setting->read(*this, {text, load});
      return *this;
    }
    action = entry->syntax.blank;
    if (entry->syntax.read) {
      entry->syntax.read(text, load, action);
    }
  } catch (const Error& error) {
    refuse(name, argument, error, setting != nullptr ? setting->example : entry->example);
  }
  return Operation::append(*this, std::move(action));
}

Pipeline Pipeline::parse(std::string_view text, const LayerLoader& load) {
  const std::vector<std::string> words = shell_words(text);
  return parse(std::span<const std::string>(words), load);
}

Pipeline Pipeline::parse(std::span<const std::string> words, const LayerLoader& load) {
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
    pipeline.add(name, value, load);
  }
  return pipeline;
}

std::string to_string(const Pipeline& pipeline) {
  const auto operations = Operation::all_of(pipeline);
  std::vector<std::string> options;
  const Settings* before = nullptr;
  for (const Operation& operation : operations) {
    for (const SettingEntry& setting : setting_entries()) {
      const auto differs_from = [&setting](const Settings& other) {
        return [&setting, text = setting.print(other)](const Operation& given) {
          return setting.print(given.settings) != text;
        };
      };
      // A setting's first use reaches back, so one that changes later is spelled out at the start.
      if (setting.print != nullptr &&
          (before != nullptr ? differs_from(*before)(operation)
                             : std::ranges::any_of(operations, differs_from({})))) {
        options.push_back(setting.print(operation.settings));
      }
    }
    before = &operation.settings;
    const Entry& entry = entry_of(operation.action);
    options.push_back(fmt::format("--{}", entry.name));
    if (!entry.syntax.form.empty()) {
      options.push_back(shell_word(entry.syntax.print(operation.action)));
    }
  }
  return fmt::format("{}", fmt::join(options, " "));
}

std::vector<OptionHelp> pipeline_options() {
  using std::string;
  std::vector<OptionHelp> options;
  for (const Entry& entry : catalogue()) {
    if (entry.listed) {
      options.push_back({string(entry.name), string(entry.alias), entry.syntax.form,
                         string(entry.example), string(entry.help), false,
                         entry.syntax.names_file});
    }
  }
  for (const SettingEntry& setting : setting_entries()) {
    if (!setting.help.empty()) {
      options.push_back({string(setting.name), string(setting.alias), string(setting.form),
                         string(setting.example), setting.help, true, setting.names_file});
    }
  }
  return options;
}

} // namespace texel
