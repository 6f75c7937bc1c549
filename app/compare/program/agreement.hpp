#pragma once

// Whether two of a user's kernels give the same picture.

#include "compare/results.hpp"
#include "reference/reference.hpp"

namespace texel::compare {

struct KernelOutput {
  std::string label;
  reference::Picture picture;
  bool interpolates = false; ///< By a sampler.
  bool has_halves = false;
};

/// Sets the row's accuracy, detail and disagreement. Only channels that both have are compared.
void check_agreement(Row& row, const KernelOutput& made, const KernelOutput& expected,
                     std::optional<double> tolerance);

} // namespace texel::compare
