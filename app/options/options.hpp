#pragma once

#include <texel/names.hpp>

#include <climits>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace texel::cli {

struct Option {
  std::string names;  ///< "-o,--output"
  std::string syntax; ///< What its value is called; empty for a flag.
  std::string help;
  std::string heading;
  std::function<void(const std::string&)> take; ///< Called at each use, in the order typed.
  std::string suffix{}; ///< What a value is called that a flag may have after an `=`.
};

struct Featured {
  std::string_view usage; ///< "--resize 800x600"
  std::string_view help;
};

/// The words of a command line that are not options.
struct Operands {
  std::string syntax; ///< "INPUT..."
  std::size_t least = 0;
  std::size_t most = 0;
  std::vector<std::string>* target = nullptr;
};

/// "auto, cpu, gpu", for help.
std::string joined_names(std::span<const std::string_view> names);

/// Throws a UsageError that shows the range.
int parse_integer(const std::string& option, const std::string& text, int least, int most);

/// What a command accepts, as plain data. Every target must outlive the parse.
class Options {
public:
  void operands(std::string syntax, std::vector<std::string>& target, std::size_t least,
                std::size_t most = SIZE_MAX);

  /// Starts a section of the help.
  void heading(std::string text) { heading_ = std::move(text); }

  /// An empty `syntax` makes a flag, whose `take` gets an empty string.
  void add(std::string names, std::string syntax, std::string help,
           std::function<void(const std::string&)> take);
  void flag(std::string names, std::string help, bool& target);
  /// A flag that may be typed as `--name=VALUE`. Without a value, `take` gets an empty string.
  void flag_with_suffix(std::string names, std::string suffix, std::string help,
                        std::function<void(const std::string&)> take);
  void text(std::string names, std::string syntax, std::string help, std::string& target);

  /// `target` is an int or an optional one.
  template <typename Target>
  void integer(const std::string& names, const std::string& help, Target& target, int least,
               int most = INT_MAX) {
    add(names, "N", help, [=, &target](const std::string& value) {
      target = parse_integer(names.substr(names.rfind(',') + 1), value, least, most);
    });
  }

  /// A value of an enumeration that has `Names`, which the help lists.
  template <typename Enum>
  void choice(const std::string& names, const std::string& help, Enum& target) {
    add(names, "NAME", help + ": " + joined_names(Names<Enum>::names),
        [&target](const std::string& value) { target = parse_name<Enum>(value); });
  }

  /// The help repeats these options before all others, with a few words on each.
  void feature(std::vector<Featured> featured) { featured_ = std::move(featured); }

  const std::vector<Featured>& featured() const { return featured_; }
  const std::vector<Option>& list() const { return list_; }
  const Operands& operands() const { return operands_; }

private:
  std::string heading_ = "Options";
  std::vector<Option> list_;
  std::vector<Featured> featured_;
  Operands operands_;
};

} // namespace texel::cli
