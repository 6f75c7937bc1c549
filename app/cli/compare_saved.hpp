#pragma once

// `texel compare A.json B.json`

#include "cli/compare_options.hpp"

namespace texel::cli {

/// Whether the inputs are saved runs rather than an image.
bool names_saved_runs(const CompareArguments& arguments);

void show_saved_runs(const CompareArguments& arguments);

} // namespace texel::cli
