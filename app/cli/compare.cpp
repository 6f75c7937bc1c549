#include "batch/layers.hpp"
#include "cli/commands.hpp"
#include "cli/compare_options.hpp"
#include "cli/input.hpp"
#include "cli/kernel_source.hpp"
#include "cli/output.hpp"
#include "compare/formats.hpp"
#include "compare/tune.hpp"
#include "core/text.hpp"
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

void check_compare_outputs(const CompareArguments& arguments, const Pipeline& pipeline) {
  if (std::ranges::count_if(arguments.outputs, prints_to_stdout) > 1) {
    throw UsageError("only one of --json, --csv and --report can go to stdout");
  }
  if (arguments.show_source && (arguments.experiment.tunes || !arguments.outputs.empty())) {
    throw UsageError("--show-source times nothing for --json, --csv, --report or --tune to use");
  }
  std::vector<std::string> kept = files_read_by(pipeline);
  kept.insert(kept.end(), arguments.inputs.begin(), arguments.inputs.end());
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

compare::Experiment make_experiment(const CompareArguments& arguments, const Pipeline& pipeline,
                                    std::optional<View> input) {
  compare::Experiment experiment = arguments.experiment;
  experiment.input = input;
  for (const CompareOutput& output : arguments.outputs) {
    experiment.sweeps = experiment.sweeps || output.format == compare::to_page;
  }
  const Format own = input ? input->shape.format : Format{};
  const Format format{arguments.channels.value_or(own.channels),
                      arguments.depth.value_or(own.depth)};
  if (!pipeline.empty()) {
    experiment.subjects = {compare::own_subject(pipeline, format)};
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

Exit run_compare(const CompareArguments& arguments) {
  const Pipeline pipeline = batch::Layers(arguments.load).parse(arguments.pipeline_words);
  check_compare_outputs(arguments, pipeline);
  exit_on_interrupt([] {});
  const std::vector<Device> devices = devices_to_compare(arguments.devices);

  compare::Comparison comparison{repeating_command(arguments)};
  Image input;
  if (!arguments.inputs.empty()) {
    comparison.input = arguments.inputs.front();
    input = upright_pixels(Engine(devices.front()), load_input(comparison.input, arguments.load));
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
  int wrong = 0;
  for (const Device& device : devices) {
    announce("measuring " + device.name);
    comparison.devices.push_back(compare::run_experiment(Engine(device), experiment, announce));
    wrong += comparison.devices.back().wrong_count();
  }

  if (std::ranges::none_of(arguments.outputs, prints_to_stdout)) {
    print_result(compare::to_text(comparison));
  }
  for (const CompareOutput& output : arguments.outputs) {
    report::save_text(output.path, output.format(comparison));
  }
  for (const compare::DeviceResults& results : comparison.devices) {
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
  return {"compare", "[INPUT] [OPERATION...] [OPTION...]",
          "Time image objects against buffers, and say which to use on this device",
          "texel compare --report report.html\n"
          "texel compare photo.jpg --blur 3 --sizes 512x512,2000x1500 --json blur.json\n"
          "texel compare --kernel my.cl --layout image,buffer-rgba\n"
          "texel compare --rotate 30 --layout image --sampling sampler --show-source\n"
          "texel compare --tune\n",
          declare_compare};
}

} // namespace texel::cli
