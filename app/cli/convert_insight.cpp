#include "cli/convert_insight.hpp"

#include "batch/walk.hpp"
#include "batch/workload.hpp"
#include "cli/convert_options.hpp"
#include "cli/kernel_source.hpp"
#include "cli/output.hpp"
#include "ops/operation.hpp"
#include "report/file.hpp"
#include "report/table.hpp"
#include "trace/recorder.hpp"

#include <fmt/ranges.h>

#include <cstdio>
#include <ranges>

namespace texel::cli {
namespace {

bool is_stdout_taken(const ConvertArguments& arguments) {
  return arguments.json || arguments.request.destination.path == standard_stream;
}

/// The first input, and its shape.
std::pair<batch::Job, Shape> first_input(const batch::Request& request) {
  batch::PassedOver passed_over;
  batch::Job first;
  for (std::size_t i = 0; i < request.inputs.size() && first.input.empty(); ++i) {
    batch::walk_input(request.inputs[i], std::nullopt, passed_over,
                      [&first](const batch::FoundFile& file) {
                        first.input = first.input.empty() ? file.path : first.input;
                      });
  }
  if (first.input.empty()) {
    throw UsageError("--show-source needs an image among the inputs, since programs depend on it");
  }
  try {
    first.pipe = open_input(first.input);
    return {first, batch::upright_shape(batch::open_decoder(first, request.recipe).frame())};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", first.input, error.what()));
  }
}

/// Empty if there was no JPEG.
std::string jpeg_decoders(const std::vector<batch::FileResult>& files) {
  using enum batch::Decoding::Jpeg;
  std::vector<std::string> parts;
  for (const auto& [decoder, text] : {std::pair{kernels, "by the kernels"},
                                      {libjpeg, "by libjpeg"},
                                      {irregular, "by libjpeg, after the kernels gave up"}}) {
    const auto count =
        std::ranges::count(files, decoder, [](const auto& file) { return file.decoding.jpeg; });
    if (count > 0) {
      parts.push_back(fmt::format("{} {}", count, text));
    }
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

} // namespace

void add_insight_options(Options& options, Insight& insight) {
  options.heading("Looking inside");
  options.flag("--profile", "Print the time of each stage, the work, the span and what limits them",
               insight.profile);
  options.add("--trace", "FILE", "Write every task as a Chrome trace, which Perfetto opens",
              [&insight](const std::string& path) { insight.trace = path; });
  options.flag("--show-source",
               "Print the OpenCL programs for the first input, and convert nothing",
               insight.show_source);
}

void show_convert_source(const ConvertArguments& arguments, const batch::Request& request) {
  const auto [first, source] = first_input(request);
  const Engine engine(
      choose_for_jobs(arguments.device, std::span(&first, 1), request.recipe).device);
  print_result(
      program_listing(engine, request.recipe.pipelines.front(), source, request.recipe.variant));
}

void check_trace_name(const ConvertArguments& arguments, const batch::Request& request,
                      const batch::JobList& list) {
  const std::optional<std::string>& trace = arguments.insight.trace;
  if (arguments.insight.records_tasks() && arguments.request.dry_run) {
    throw UsageError("--dry-run runs nothing for --profile or --trace to record");
  }
  if (!trace) {
    return;
  }
  if (trace == standard_stream && is_stdout_taken(arguments)) {
    throw UsageError("--trace - cannot share stdout with --json or -o -");
  }
  std::vector<std::string> kept = files_read_by(request.recipe.pipelines.front());
  kept.insert(kept.end(), arguments.lists.begin(), arguments.lists.end());
  kept.push_back(arguments.request.destination.path);
  for (const batch::Job& job : list.jobs) {
    kept.push_back(job.input);
    kept.append_range(job.outputs | std::views::transform(&batch::Output::path));
  }
  report::check_destination("--trace", *trace, kept);
}

void report_tasks(const ConvertArguments& arguments, const Recording& recorded) {
  const Insight& insight = arguments.insight;
  const trace::Graph graph = trace::graph_of(recorded.files);
  if (insight.profile) {
    std::string summary = trace::to_summary(graph);
    if (const std::string decoders = jpeg_decoders(recorded.files); !decoders.empty()) {
      summary += report::wrapped_text(decoders, fmt::format("{:<15}", "JPEGs decoded"));
    }
    if (!recorded.device_reason.empty()) {
      summary += report::wrapped_text(recorded.device_reason, fmt::format("{:<15}", "device"));
    }
    if (is_stdout_taken(arguments) || insight.trace == standard_stream) {
      std::fputs(summary.c_str(), stderr);
    } else {
      print_result(summary);
    }
  }
  if (insight.trace) {
    report::save_text(*insight.trace, trace::to_chrome_trace(graph));
  }
}

} // namespace texel::cli
