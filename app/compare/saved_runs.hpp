#pragma once

// Runs that `--json` saved, in this release or an earlier one.

#include "compare/results.hpp"

namespace texel::compare {

/// One device's part of a file.
struct SavedRun {
  std::string name; ///< The file, and the device too if it has several.
  int format_version = 1;
  std::string command;
  std::string input;
  std::string verdict; ///< As it was worded then.
  DeviceResults results;
};

/// Throws an Error that names the file.
std::vector<SavedRun> load_runs(const std::string& path);

std::string side_by_side_text(const std::vector<SavedRun>& runs);
std::string side_by_side_page(const std::vector<SavedRun>& runs);

} // namespace texel::compare
