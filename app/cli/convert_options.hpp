#pragma once

#include "cli/convert_insight.hpp"
#include "options/batch_options.hpp"

namespace texel::cli {

/// The command line of `texel convert`, as typed.
struct ConvertArguments : BatchArguments {
  std::string device;
  bool quiet = false;
  bool json = false;
  Insight insight;
  bool mpi = false;
};

void add_convert_options(Options& options, ConvertArguments& arguments);

/// Throws a UsageError if those that only the command has do not suit the others.
void check_convert_options(const ConvertArguments& arguments);

} // namespace texel::cli
