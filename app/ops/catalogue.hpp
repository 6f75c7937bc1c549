#pragma once

#include "ops/arguments.hpp"

#include <span>

namespace texel {

/// An operation's traits.
struct Entry {
  std::string_view name;
  std::string_view help;
  Syntax syntax;
  /// A right argument, shown in messages. The tests and benchmarks run it.
  std::string_view example{};
  std::string_view alias{};
  bool listed = true; ///< Help leaves out the operations that exist for the library's builder.
};

std::span<const Entry> catalogue();
const Entry& entry_of(const Action& action);
/// Null for an unknown name.
const Entry* find_entry(std::string_view name);

/// "sharpen 1,0.8", with no quotes.
std::string description_of(const Action& action);

/// An operation or setting that `Pipeline::parse` knows, for help and completion.
struct OptionHelp {
  std::string name;    ///< Without the dashes.
  std::string alias;   ///< Another spelling, or empty.
  std::string syntax;  ///< "SIGMA[,AMOUNT]"; empty if it takes no value.
  std::string example; ///< A right value.
  std::string help;
  bool is_setting = false;
  bool names_file = false;
};
std::vector<OptionHelp> pipeline_options();

} // namespace texel
