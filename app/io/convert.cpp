#include "batch/runner.hpp"
#include "core/text.hpp"
#include "options/batch_options.hpp"
#include "options/parser.hpp"

#include <texel/io.hpp>

#include <algorithm>

namespace texel {

std::vector<Outcome> convert(const Engine& engine, std::span<const std::filesystem::path> inputs,
                             const std::filesystem::path& output, std::string_view options,
                             const Pipeline& pipeline, const Progress& progress) {
  cli::BatchArguments arguments;
  cli::Options accepted;
  add_batch_options(accepted, arguments);
  parse_words({.name = "convert"}, accepted, shell_words(options));
  arguments.request.inputs.insert_range(arguments.request.inputs.begin(), inputs);
  if (!output.empty()) {
    arguments.request.destination.path = output;
  }
  batch::Request request = make_request(arguments, pipeline);
  add_listed_inputs(arguments, request);

  batch::SharedEngine shared(engine);
  const batch::JobList list = list_jobs(request, arguments.allowance, shared);
  std::vector<Outcome> outcomes;
  std::size_t done = 0;
  const auto report = [&](const batch::FileResult& file) {
    for (const batch::OutputResult& made : file.outputs) {
      outcomes.push_back({file.input, made.path, std::string(name_of(made.status)), made.error,
                          made.size, made.bytes});
    }
    if (progress && !progress(++done, list.jobs.size())) {
      throw Cancelled();
    }
  };
  run_batch(request, list.jobs, crew_for(request, list.jobs.size(), arguments.allowance, {}),
            shared, *batch::work_alone(), false, report);
  std::ranges::stable_sort(outcomes, {}, &Outcome::input);
  return outcomes;
}

} // namespace texel
