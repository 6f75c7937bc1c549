#pragma once

#include "batch/runner.hpp"
#include "options/options.hpp"

namespace texel::cli {

/// What a batch is asked to do, as typed.
struct BatchArguments {
  batch::Request request; ///< Lacks what `make_request` adds.
  std::vector<std::string> lists;
  std::vector<std::string> pipeline_words;
  std::vector<int> widths;
  std::size_t widths_position = 0; ///< Among the pipeline's words.
  batch::Allowance allowance;
};

/// Those of `texel convert` that the library takes too.
void add_batch_options(Options& options, BatchArguments& arguments);

/// Parses the operations, which come after `first`, and checks the options against each other.
/// Throws a UsageError.
batch::Request make_request(const BatchArguments& arguments, const Pipeline& first = {});

/// Appends the names in the `--files-from` lists. Throws a UsageError if one cannot be read.
void add_listed_inputs(const BatchArguments& arguments, batch::Request& request);

} // namespace texel::cli
