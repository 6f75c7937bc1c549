#pragma once

#include "batch/request.hpp"
#include "cli/convert_insight.hpp"
#include "cli/options.hpp"

namespace texel::cli {

/// The command line of `texel convert`, as typed.
struct ConvertArguments {
  batch::Request request; ///< Lacks what `make_request` adds.
  std::vector<std::string> lists;
  std::vector<std::string> pipeline_words;
  std::vector<int> widths;
  std::size_t widths_position = 0; ///< Among the pipeline's words.

  std::string device;
  std::optional<int> workers;
  std::optional<std::size_t> memory;
  bool quiet = false;
  bool json = false;
  Insight insight;
  bool mpi = false;
};

void add_convert_options(Options& options, ConvertArguments& arguments);

/// Parses the operations and checks the options against each other. Throws a UsageError.
batch::Request make_request(const ConvertArguments& arguments);

/// Appends the names in the `--files-from` lists. Throws a UsageError if one cannot be read.
void add_listed_inputs(const ConvertArguments& arguments, batch::Request& request);

} // namespace texel::cli
