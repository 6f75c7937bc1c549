#pragma once

// The options of `texel convert` that look inside it: --profile, --trace and --show-source.

#include "batch/job_list.hpp"
#include "batch/result.hpp"
#include "options/options.hpp"

namespace texel::cli {

struct ConvertArguments;

struct Insight {
  bool profile = false;
  std::optional<std::string> trace;
  bool show_source = false;

  bool records_tasks() const { return profile || trace; }
};

/// What --profile and --trace report.
struct Recording {
  std::vector<batch::FileResult> files;
  std::string device_reason; ///< Empty if no device was needed.
};

void add_insight_options(Options& options, Insight& insight);

/// Prints the programs for the first input.
void show_convert_source(const ConvertArguments& arguments, const batch::Request& request);

/// Throws a UsageError if the trace would replace one of the batch's files.
void check_trace_name(const ConvertArguments& arguments, const batch::Request& request,
                      const batch::JobList& list);

/// Prints the profile and writes the trace, where they are asked for.
void report_tasks(const ConvertArguments& arguments, const Recording& recorded);

} // namespace texel::cli
