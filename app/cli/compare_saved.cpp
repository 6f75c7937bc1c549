#include "cli/compare_saved.hpp"

#include "cli/output.hpp"
#include "compare/saved_runs.hpp"
#include "core/text.hpp"
#include "platform/files.hpp"
#include "report/file.hpp"

#include <texel/error.hpp>

#include <algorithm>

namespace texel::cli {

bool names_saved_runs(const CompareArguments& arguments) {
  const auto is_json = [](const std::string& path) { return lower_case(path).ends_with(".json"); };
  if (std::ranges::any_of(arguments.inputs, is_json)) {
    return true;
  }
  if (arguments.inputs.size() > 1) {
    throw UsageError("unexpected '" + arguments.inputs[1] +
                     "'; compare takes one image, or saved runs whose names end in .json");
  }
  return false;
}

void show_saved_runs(const CompareArguments& arguments) {
  const auto refuse = [](const std::string& option) {
    throw UsageError(option + " is for a new run; saved runs take only --report");
  };
  if (!arguments.repeatable.empty() || arguments.show_source) {
    refuse(arguments.show_source ? "--show-source" : arguments.repeatable.front());
  }
  for (const CompareOutput& output : arguments.outputs) {
    if (output.option != "--report") {
      refuse(output.option);
    }
    report::check_destination(output.option, output.path, arguments.inputs);
  }
  std::vector<compare::SavedRun> runs;
  for (const std::string& path : arguments.inputs) {
    runs.append_range(compare::load_runs(path));
  }
  if (!std::ranges::contains(arguments.outputs, standard_stream, &CompareOutput::path)) {
    print_result(compare::side_by_side_text(runs));
  }
  for (const CompareOutput& output : arguments.outputs) {
    report::save_text(output.path, compare::side_by_side_page(runs));
  }
}

} // namespace texel::cli
