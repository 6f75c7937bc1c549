#pragma once

#include "cli/options.hpp"
#include "codec/codec.hpp"
#include "compare/experiment.hpp"

namespace texel::cli {

/// A file to write the comparison to.
struct CompareOutput {
  std::string option;
  std::string path;
  std::string (*format)(const compare::Comparison&);
};

/// The command line of `texel compare`, as typed.
struct CompareArguments {
  std::vector<std::string> inputs; ///< At most one.
  LoadOptions load;
  std::optional<int> channels;
  std::optional<Depth> depth;
  std::vector<std::string> pipeline_words;
  compare::Experiment experiment; ///< Lacks its subjects and its input.
  std::vector<std::string> devices;
  std::vector<CompareOutput> outputs;
  bool show_source = false;
  bool quiet = false;
  std::vector<std::string> repeatable; ///< The options that decide what is measured.
};

void add_compare_options(Options& options, CompareArguments& arguments);

} // namespace texel::cli
