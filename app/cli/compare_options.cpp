#include "cli/compare_options.hpp"

#include "compare/formats.hpp"
#include "core/text.hpp"
#include "ops/operation.hpp"
#include "options/shared_options.hpp"

#include <texel/error.hpp>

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
void add_name_list(Options& options, const std::string& names, std::vector<Enum>& target,
                   bool& is_used) {
  Options plain;
  add_list(plain, names, "NAME", "All, or only these of " + joined_names(Names<Enum>::names),
           target, parse_name<Enum>);
  const Option& option = plain.list().front();
  options.add(names, option.syntax, option.help, [option, &is_used](const std::string& text) {
    is_used = true;
    if (lower_case(text) != "all") {
      option.take(text);
    }
  });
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
                "Scale the image to each (default: the input's; else 480x360 on a CPU and "
                "2400x1800 on a GPU)",
                experiment.sizes);
  options.integer("--channels", "1 grey, 2 with alpha, 3 RGB, 4 RGBA (default: the input's, or 4)",
                  arguments.channels, 1, 4);
  options.add("--depth", "DEPTH", "8, 16 or float (default: the input's, or 8)",
              [&](const std::string& text) { arguments.depth = parse_depth(text); });
  add_load_options(options, arguments.load);

  options.heading("Variants");
  add_list(
      options, "--device", "DEVICE",
      "all, auto, cpu, gpu, an index from `texel devices` or part of a name; also TEXEL_DEVICE",
      arguments.devices, [](std::string_view text) { return std::string(text); });
  add_name_list(options, "--layout", experiment.matrix.layouts, arguments.names_variants);
  add_name_list(options, "--sampling", experiment.matrix.samplings, arguments.names_variants);
  add_name_list(options, "--schedule", experiment.matrix.schedules, arguments.names_variants);
  add_list(options, "--work-groups", "WxH",
           "Run the pixel and tile schedules, or your kernels, in each. With --program, a side may "
           "be a name from -D",
           arguments.work_groups, [](std::string_view text) { return std::string(text); });
  options.flag("--sweep", "Follow the leading variants through smaller sizes and other work-groups",
               experiment.sweeps);
  options.add("--repeats", "N",
              "Timed runs of each variant (default: 5 to 25, by its speed, and more where noise "
              "hides the result)",
              [&](const std::string& text) {
                const int count = parse_integer("--repeats", text, 1, 10000);
                experiment.repeats = {count, count};
              });
  options.flag("--tune", "Save the fastest exact variants, for `auto` to use on this device",
               experiment.tunes);
}

void add_program_options(Options& options, CompareArguments& arguments) {
  options.heading("Your own kernels");
  options.add("--program", "FILE.cl",
              "Time each __kernel in the file against the others; may repeat",
              [&](const std::string& path) {
                if (!std::ranges::contains(arguments.programs, path)) {
                  arguments.programs.push_back(path);
                }
              });
  options.add("--arg", "NAME=VALUE",
              "An argument of those kernels: a number, a list for a buffer, or bytes for __local",
              [&](const std::string& text) {
                const std::size_t equals = text.find('=');
                const std::string name(stripped(text.substr(0, equals)));
                if (equals == std::string::npos || !compare::is_identifier(name)) {
                  throw UsageError(fmt::format("--arg '{}' is not NAME=VALUE", text));
                }
                if (!arguments.kernel_arguments.emplace(name, text.substr(equals + 1)).second) {
                  throw UsageError(fmt::format("--arg {} is given twice", name));
                }
              });
  options.add(
      "-D,--define", "NAME=VALUE,...",
      "Define a macro for --program or --kernel, with each value in turn",
      [&](const std::string& text) { arguments.macros.push_back(compare::parse_define(text)); });
  options.add("--tolerance", "LEVELS",
              "How far those kernels may differ, in 8-bit levels (default: what rounding explains)",
              [&](const std::string& text) {
                arguments.tolerance = parse_number(text);
                if (arguments.tolerance.value_or(-1) < 0) {
                  throw UsageError(fmt::format("--tolerance '{}' is not a number from 0", text));
                }
              });
}

/// "16x16", "TILExTILE", or one side alone for a row of work-items.
std::array<std::string, 2> sides_of_group(const std::string& text,
                                          const std::vector<compare::SweptDefine>& macros) {
  const auto is_side = [&macros](const std::string& side) {
    return parse_number(side) || std::ranges::contains(macros, side, &compare::SweptDefine::name);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (lower_case(text)[at] == 'x' && is_side(text.substr(0, at)) &&
        is_side(text.substr(at + 1))) {
      return {text.substr(0, at), text.substr(at + 1)};
    }
  }
  return {text, "1"};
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
  options.operands("INPUT", arguments.inputs, 0);
  Options measuring;
  add_experiment_options(measuring, arguments);
  add_program_options(measuring, arguments);
  add_pipeline_options(measuring, arguments.pipeline_words);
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

std::optional<compare::ProgramRequest> program_request(const CompareArguments& arguments,
                                                       const Pipeline& pipeline) {
  if (arguments.programs.empty()) {
    if (!arguments.kernel_arguments.empty() || arguments.tolerance) {
      throw UsageError("--arg and --tolerance need --program");
    }
    if (!arguments.macros.empty() && !has_users_kernel(pipeline)) {
      throw UsageError("-D needs --program or --kernel");
    }
    return std::nullopt;
  }
  if (arguments.names_variants || arguments.experiment.tunes || arguments.show_source) {
    throw UsageError("--layout, --sampling, --schedule, --tune and --show-source are for texel's "
                     "own variants; the kernels of --program run as they are written");
  }
  if (!std::ranges::all_of(Operation::all_of(pipeline), &Operation::get_if<op::Resize>)) {
    throw UsageError("the only operation that goes with --program is --resize, which gives the "
                     "size of the kernels' result");
  }
  if (pipeline.settings().kernel_input) {
    throw UsageError("--kernel-input is for --kernel; the kernels of --program read one image");
  }
  compare::ProgramRequest request{.macros = arguments.macros,
                                  .arguments = arguments.kernel_arguments,
                                  .channels = arguments.channels,
                                  .depth = arguments.depth,
                                  .tolerance = arguments.tolerance,
                                  .pipeline = pipeline};
  for (const std::string& path : arguments.programs) {
    request.files.push_back(compare::read_program(path));
  }
  for (const std::string& group : arguments.work_groups) {
    request.work_groups.push_back(sides_of_group(group, arguments.macros));
  }
  return request;
}

} // namespace texel::cli
