#include "cli/compare_options.hpp"

#include "cli/shared_options.hpp"
#include "compare/formats.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::cli {
namespace {

/// Adds an option whose values are separated by commas, and which may repeat.
template <typename Value, typename Parse>
void add_list(Options& options, const std::string& names, const std::string& syntax,
              const std::string& help, std::vector<Value>& target, const Parse& parse) {
  options.add(names, syntax + ",...", help, [&target, parse](const std::string& text) {
    for (const std::string_view part : split(text, ',')) {
      if (const Value value = parse(part); std::count(target.begin(), target.end(), value) == 0) {
        target.push_back(value);
      }
    }
  });
}

template <typename Enum>
void add_name_list(Options& options, const std::string& names, std::vector<Enum>& target) {
  add_list(options, names, "NAME", "Only these of " + joined_names(Names<Enum>::names), target,
           parse_name<Enum>);
}

void add_size_list(Options& options, const std::string& name, const std::string& help,
                   std::vector<Size>& target) {
  add_list(options, name, "WxH", help, target, [name](std::string_view text) {
    return parse_size_option(name, text, 1, largest_side);
  });
}

void add_experiment_options(Options& options, CompareArguments& arguments) {
  compare::Experiment& experiment = arguments.experiment;
  options.heading("Image");
  add_size_list(options, "--sizes",
                "Scale the image to each (default: the input's; else 640x480 on a CPU and "
                "2400x1800 on a GPU)",
                experiment.sizes);
  options.integer("--channels", "1 grey, 2 with alpha, 3 RGB, 4 RGBA (default: the input's, or 3)",
                  arguments.channels, 1, 4);
  options.add("--depth", "DEPTH", "8, 16 or float (default: the input's, or 8)",
              [&](const std::string& text) { arguments.depth = parse_depth(text); });
  add_load_options(options, arguments.load);

  options.heading("Variants");
  add_list(
      options, "--device", "DEVICE",
      "all, auto, cpu, gpu, an index from `texel devices` or part of a name; also TEXEL_DEVICE",
      arguments.devices, [](std::string_view text) { return std::string(text); });
  add_name_list(options, "--layout", experiment.matrix.layouts);
  add_name_list(options, "--sampling", experiment.matrix.samplings);
  add_name_list(options, "--schedule", experiment.matrix.schedules);
  add_size_list(options, "--work-groups", "Run the pixel and tile schedules in each",
                experiment.matrix.work_groups);
  options.flag("--sweep", "Follow the leading variants through smaller sizes and other work-groups",
               experiment.sweeps);
  options.add("--repeats", "N", "Timed runs of each variant (default: 5 to 25, by its speed)",
              [&](const std::string& text) {
                const int count = parse_integer("--repeats", text, 1, 10000);
                experiment.repeats = {count, count};
              });
  options.flag("--tune", "Save the fastest exact variants, for `auto` to use on this device",
               experiment.tunes);
}

void add_result_options(Options& options, CompareArguments& arguments) {
  const auto output = [&](const std::string& name, const std::string& help, auto format) {
    options.add(name, "FILE", help, [&arguments, name, format](const std::string& path) {
      arguments.outputs.push_back({name, path, format});
    });
  };
  options.heading("Results");
  output("--json", "Write everything as JSON; - is stdout", compare::to_json);
  output("--csv", "Write a line for each variant", compare::to_csv);
  output("--report", "Write one HTML page with charts; implies --sweep", compare::to_page);
  options.flag("--show-source", "Print the OpenCL programs of the variants named, and time nothing",
               arguments.show_source);
  options.flag("-q,--quiet", "Show no progress", arguments.quiet);
}

} // namespace

void add_compare_options(Options& options, CompareArguments& arguments) {
  options.operands("INPUT", arguments.inputs, 0, 1);
  Options measuring;
  add_pipeline_options(measuring, arguments.pipeline_words);
  add_experiment_options(measuring, arguments);
  for (const Option& option : measuring.list()) {
    options.heading(option.heading);
    options.add(option.names, option.syntax, option.help,
                [&arguments, option](const std::string& value) {
                  option.take(value);
                  arguments.repeatable.push_back(option.names.substr(0, option.names.find(',')));
                  if (!option.syntax.empty()) {
                    arguments.repeatable.push_back(value);
                  }
                });
  }
  add_result_options(options, arguments);
}

} // namespace texel::cli
