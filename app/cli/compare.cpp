#include "batch/layers.hpp"
#include "cli/commands.hpp"
#include "cli/compare_options.hpp"
#include "cli/compare_saved.hpp"
#include "cli/input.hpp"
#include "cli/kernel_source.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "compare/contest.hpp"
#include "compare/formats.hpp"
#include "compare/program/race.hpp"
#include "compare/tune.hpp"
#include "compute/binary_cache.hpp"
#include "core/text.hpp"
#include "options/shared_options.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/text.hpp"
#include "report/file.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

namespace texel::cli {
namespace {

bool prints_to_stdout(const CompareOutput& output) { return output.path == standard_stream; }

void check_compare_outputs(const CompareArguments& arguments, const Pipeline& pipeline,
                           const std::optional<compare::ProgramRequest>& program) {
  if (std::ranges::count_if(arguments.outputs, prints_to_stdout) > 1) {
    throw UsageError("only one of --json, --csv and --report can go to stdout");
  }
  if (arguments.show_source && (arguments.experiment.tunes || !arguments.outputs.empty())) {
    throw UsageError("--show-source times nothing for --json, --csv, --report or --tune to use");
  }
  std::vector<std::string> kept = files_read_by(pipeline);
  kept.insert(kept.end(), arguments.inputs.begin(), arguments.inputs.end());
  if (program) {
    for (const compare::ProgramFile& file : program->files) {
      kept.append_range(file.files_read);
    }
  }
  for (const CompareOutput& output : arguments.outputs) {
    report::check_destination(output.option, output.path, kept);
    kept.push_back(output.path);
  }
}

std::vector<Device> devices_to_compare(std::vector<std::string> selectors) {
  selectors.resize(std::max<std::size_t>(selectors.size(), 1));
  std::map<int, Device> by_index;
  for (const std::string& selector : selectors) {
    const Device found = find_device(selector == "all" ? "auto" : selector);
    for (const Device& device : selector == "all" ? list_devices() : std::vector{found}) {
      if (device.lacks.empty()) {
        by_index[device.index] = device;
      }
    }
  }
  std::vector<Device> devices;
  devices.reserve(by_index.size());
  for (const auto& entry : by_index) {
    devices.push_back(entry.second);
  }
  return devices;
}

std::vector<std::string> pipeline_words(const CompareArguments& arguments,
                                        const compare::Defines& defines) {
  std::vector<std::string> words;
  for (const auto& [name, value] : defines) {
    words.insert(words.end(), {"--define", name + "=" + value});
  }
  words.append_range(arguments.pipeline_words);
  return words;
}

/// The user's operations, once for each combination of defines.
std::vector<compare::Subject> own_subjects(const CompareArguments& arguments, Format format) {
  std::vector<compare::Subject> subjects;
  batch::Layers layers(arguments.load);
  for (const compare::Defines& defines : combinations_of(arguments.macros)) {
    compare::Subject& subject = subjects.emplace_back(
        compare::own_subject(layers.parse(pipeline_words(arguments, defines)), format));
    subject.defines = defines;
    if (const compare::Defines swept = swept_part(defines, arguments.macros); !swept.empty()) {
      subject.name += " " + to_string(swept);
    }
  }
  return subjects;
}

compare::Experiment make_experiment(const CompareArguments& arguments, const Pipeline& pipeline,
                                    std::optional<View> input) {
  compare::Experiment experiment = arguments.experiment;
  experiment.input = input;
  for (const CompareOutput& output : arguments.outputs) {
    experiment.sweeps = experiment.sweeps || output.format == compare::to_page;
  }
  if (!arguments.programs.empty()) {
    return experiment;
  }
  for (const std::string& group : arguments.work_groups) {
    experiment.matrix.work_groups.push_back(
        parse_size_option("--work-groups", group, 1, largest_side));
  }
  // In RGBA an image and a buffer hold the same bytes. Tuning is mostly for photographs.
  const Format own = input ? input->shape.format : Format{.channels = experiment.tunes ? 3 : 4};
  const Format format{arguments.channels.value_or(own.channels),
                      arguments.depth.value_or(own.depth)};
  if (!pipeline.empty()) {
    experiment.subjects = own_subjects(arguments, format);
  } else if (experiment.tunes) {
    const bool is_format_given = input || arguments.channels;
    // Photographs, the planes that a JPEG is scaled in, and graphics.
    for (const int channels :
         is_format_given ? std::vector{format.channels} : std::vector{3, 1, 4}) {
      std::ranges::copy(compare::tuning_subjects(pipeline, {channels, format.depth}),
                        std::back_inserter(experiment.subjects));
    }
    experiment.matrix = compare::narrowed_for_tuning(experiment.matrix);
  } else {
    experiment.subjects = compare::standard_subjects(pipeline, format);
    experiment.matrix.is_brief = !arguments.names_variants;
  }
  return experiment;
}

/// Here a part that is not named is `auto`, not every value.
void show_compare_source(const Engine& engine, const compare::Experiment& experiment) {
  compare::Matrix matrix = experiment.matrix;
  matrix.layouts.resize(std::max<std::size_t>(matrix.layouts.size(), 1));
  matrix.samplings.resize(std::max<std::size_t>(matrix.samplings.size(), 1));
  matrix.schedules.resize(std::max<std::size_t>(matrix.schedules.size(), 1));
  const Size size = compare::sizes_for(experiment, engine.device()).back();
  std::string listing;
  std::string refusals;
  for (const compare::Subject& subject : experiment.subjects) {
    for (const Variant& variant : matrix.variants()) {
      try {
        listing += program_listing(engine, subject.pipeline, {size, subject.format}, variant);
      } catch (const UnsupportedError& refusal) {
        refusals += (refusals.empty() ? "" : "\n") + std::string(refusal.what());
      }
    }
  }
  if (listing.empty()) {
    throw UsageError(refusals);
  }
  print_result(listing);
  if (!refusals.empty()) {
    print_error(refusals);
  }
}

std::string repeating_command(const CompareArguments& arguments) {
  std::string command = "texel compare";
  for (const std::string& input : arguments.inputs) {
    command += " " + shell_word(input.size() > 1 && input.starts_with('-') ? "./" + input : input);
  }
  for (const std::string& word : arguments.repeatable) {
    command += " " + shell_word(word);
  }
  for (const CompareOutput& output : arguments.outputs) {
    command += " " + output.option + " " + shell_word(output.path);
  }
  return command;
}

/// Whatever else is printed, and wherever to, a kernel that failed is named on stderr.
void print_kernel_failures(const compare::DeviceResults& results) {
  std::vector<std::string> messages;
  for (const compare::Study& study : results.studies) {
    study.for_each([&messages](const compare::Measurement& measurement, bool /*is_sweep*/) {
      for (const compare::Skipped& skipped : measurement.skipped) {
        if (skipped.failed && !skipped.kernel.name.empty()) {
          add_once(messages, skipped.kernel.file + ": kernel " + skipped.kernel.label + ": " +
                                 skipped.reason);
        }
      }
    });
  }
  std::ranges::for_each(messages, print_error);
}

Exit run_compare(const CompareArguments& arguments) {
  store_no_binaries();
  if (names_saved_runs(arguments)) {
    show_saved_runs(arguments);
    return Exit::done;
  }
  const Pipeline pipeline =
      batch::Layers(arguments.load)
          .parse(pipeline_words(arguments, combinations_of(arguments.macros).front()));
  const std::optional<compare::ProgramRequest> program = program_request(arguments, pipeline);
  check_compare_outputs(arguments, pipeline, program);
  std::optional<LoadedImage> loaded; // Read once, since it may come from a pipe.
  if (!arguments.inputs.empty()) {
    loaded = load_input(arguments.inputs.front(), arguments.load);
  }
  const auto supervised = program ? std::make_optional<Supervised>() : std::nullopt;
  exit_on_interrupt([] {});
  const std::vector<Device> devices = devices_to_compare(arguments.devices);

  compare::Comparison comparison{repeating_command(arguments)};
  Image input;
  if (loaded) {
    comparison.input = arguments.inputs.front();
    input = upright_pixels(Engine(devices.front()), *std::move(loaded));
  }
  const compare::Experiment experiment =
      make_experiment(arguments, pipeline,
                      arguments.inputs.empty() ? std::nullopt : std::optional<View>(input.view()));
  if (arguments.show_source) {
    show_compare_source(Engine(devices.front()), experiment);
    return Exit::done;
  }
  for (const Device& device : devices) {
    compare::check_experiment(experiment, device);
  }

  const auto announce = [&arguments](const std::string& text) {
    if (!arguments.quiet) {
      std::fputs((printable(text) + '\n').c_str(), stderr);
    }
  };
  if (supervised && !supervised->crashes().empty()) {
    announce("a kernel crashed; starting again without it");
  }
  int wrong = 0;
  for (const Device& device : devices) {
    announce("measuring " + device.name);
    StepProgress bar;
    const compare::Announcer advance = [&](const compare::Progress& progress) {
      if (!arguments.quiet) {
        bar.show(progress.step, progress.done);
      }
    };
    const Engine engine(device);
    comparison.devices.push_back(
        program ? race_programs(engine, experiment, *program, *supervised, advance)
                : run_experiment(engine, experiment, advance));
    wrong += comparison.devices.back().wrong_count();
  }

  if (std::ranges::none_of(arguments.outputs, prints_to_stdout)) {
    print_result(compare::to_text(comparison));
  }
  for (const CompareOutput& output : arguments.outputs) {
    report::save_text(output.path, output.format(comparison));
  }
  for (const compare::DeviceResults& results : comparison.devices) {
    print_kernel_failures(results);
    if (!results.tuned.empty()) {
      announce("saved the tuning in " + compare::save_tuning(results.device, results.tuned));
    }
  }
  return wrong > 0 ? Exit::some_failed : Exit::done;
}

Action declare_compare(Options& options) {
  const auto arguments = std::make_shared<CompareArguments>();
  add_compare_options(options, *arguments);
  return [arguments] { return run_compare(*arguments); };
}

} // namespace

Subcommand compare_command() {
  return {{"compare", "[INPUT | RUN.json...] [OPERATION...] [OPTION...]",
           "Time image objects against buffers, and say which to use on this device",
           "texel compare --report report.html\n"
           "texel compare photo.jpg --blur 3 --sizes 512x512,2000x1500 --json blur.json\n"
           "texel compare --kernel my.cl --layout image,buffer-rgba\n"
           "texel compare --program mine.cl --arg gain=1.5 -D TILE=8,16\n"
           "texel compare laptop.json server.json --report both.html\n"
           "texel compare --rotate 30 --layout image --sampling sampler --show-source\n"
           "texel compare --tune\n"},
          declare_compare};
}

} // namespace texel::cli
