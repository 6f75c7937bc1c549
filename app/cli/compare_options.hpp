#pragma once

#include "codec/codec.hpp"
#include "compare/experiment.hpp"
#include "compare/program/request.hpp"
#include "options/options.hpp"

namespace texel::cli {

/// A file to write the comparison to.
struct CompareOutput {
  std::string option;
  std::string path;
  std::string (*format)(const compare::Comparison&);
};

/// The command line of `texel compare`, as typed.
struct CompareArguments {
  std::vector<std::string> inputs; ///< An image, or saved runs.
  DecodeOptions load;
  std::optional<int> channels;
  std::optional<Depth> depth;
  std::vector<std::string> pipeline_words;
  compare::Experiment experiment; ///< Lacks its subjects, work-groups and input.
  bool names_variants = false;    ///< By --layout, --sampling or --schedule.
  std::vector<std::string> work_groups;
  std::vector<compare::SweptDefine> macros;
  std::vector<std::string> programs;
  std::map<std::string, std::string> kernel_arguments;
  std::optional<double> tolerance;
  std::vector<std::string> devices;
  std::vector<CompareOutput> outputs;
  bool show_source = false;
  bool quiet = false;
  std::vector<std::string> repeatable; ///< The options that decide what is measured.
};

void add_compare_options(Options& options, CompareArguments& arguments);

/// Nothing without `--program`. Throws a UsageError for options that do not go together.
std::optional<compare::ProgramRequest> program_request(const CompareArguments& arguments,
                                                       const Pipeline& pipeline);

} // namespace texel::cli
