#include "cli/spelling.hpp"

#include "core/text.hpp"
#include "platform/files.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel::cli {
namespace {

struct Translation {
  std::string_view foreign_names; ///< Without dashes.
  std::string_view own;           ///< It is offered by the commands that have this option.
  std::string_view remark{};
};

constexpr std::array<Translation, 18> translations = {{
    {"strip", "--drop-metadata", " with --in-place; other outputs have no metadata anyway"},
    {"auto-orient autorotate auto-rotate", "--rotate",
     " only for further turns; images are always turned upright"},
    {"thumbnail scale sample size s geometry width height", "--resize", ", as in --resize 800x600"},
    {"Q q", "--quality"},
    {"path out outdir", "--output"},
    {"flop", "--flip", " h"},
    {"negate", "--invert"},
    {"grayscale greyscale colorspace", "--gray", " or --srgb"},
    {"gaussian-blur", "--blur"},
    {"unsharp", "--sharpen"},
    {"interlace", "--progressive"},
    {"sampling-factor", "--chroma"},
    {"compress", "--compression"},
    {"extent", "--pad", " or --cover"},
    {"smartcrop", "--cover"},
    {"monochrome", "--depth", " 1, after --threshold otsu"},
    {"preserve-timestamp", "--keep-dates"},
    {"inplace", "--in-place"},
}};

const Option* option_named(const Options& options, std::string_view name) {
  const auto found = std::ranges::find_if(options.list(), [&](const Option& option) {
    return std::ranges::count(split(option.names, ','), name) > 0;
  });
  return found != options.list().end() ? &*found : nullptr;
}

/// Empty if texel has no word for it.
std::string own_spelling(const Options& options, const std::string& word) {
  const std::string name = word.substr(std::min(word.find_first_not_of('-'), word.size()));
  if (std::string own = "--" + lower_case(name); option_named(options, own) != nullptr) {
    return own;
  }
  for (const auto& [foreign_names, own, remark] : translations) {
    if (std::ranges::count(split(foreign_names, ' '), name) > 0 &&
        option_named(options, own) != nullptr) {
      return fmt::format("{}{}", own, remark);
    }
  }
  return {};
}

} // namespace

void refuse_foreign_options(const Options& options, std::span<const std::string> words) {
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string word = words[i].substr(0, words[i].find('='));
    const Option* option = option_named(options, word);
    // Read as a flag and an input, either would keep more than was meant.
    if (option != nullptr && !option->suffix.empty()) {
      const std::string next = word == words[i] && i + 1 < words.size() ? words[i + 1] : "";
      if (words[i] == word + "=" ||
          std::ranges::contains(split(option->suffix, '|'), lower_case(next))) {
        throw UsageError(fmt::format("write {}={}, with no blank; a file of such a name is ./NAME",
                                     word, option->suffix));
      }
    }
    const bool number_follows =
        i + 1 < words.size() && parse_number(words[i + 1]) && !file_status(words[i + 1]).exists();
    if (option != nullptr && (word != "-q" || !number_follows)) {
      i += !option->syntax.empty() && word == words[i] ? 1 : 0; // Its value may be anything.
    } else if (const std::string own = word.starts_with('-') ? own_spelling(options, word) : "";
               !own.empty()) {
      throw UsageError(fmt::format("for {}, texel has {}",
                                   option != nullptr ? word + " " + words[i + 1] : word, own));
    }
  }
}

} // namespace texel::cli
