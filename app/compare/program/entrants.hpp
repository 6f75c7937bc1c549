#pragma once

#include "compare/program/binding.hpp"
#include "compare/results.hpp"

namespace texel::compare {

/// One of a user's kernels, built with one set of defines.
struct KernelEntry {
  OwnKernel identity;
  std::shared_ptr<const workshop::Program> program;
  workshop::Signature signature;
  KernelText text;
  Binding binding;
  std::vector<Size> work_groups{}; ///< 0x0 leaves it to the driver.
  double build_ms = 0;

  bool uses_local_memory() const;
  /// Whether it was written for one work-group, as far as can be seen.
  bool depends_on_its_group() const;
  /// A sampler mixes pixels for it, with weights that hardware rounds.
  bool interpolates() const;
  /// What it would be called among texel's own.
  Variant variant(Size work_group) const;
};

/// Every kernel of the files in their order, for each combination of defines. Throws a UsageError
/// if a file does not compile, an argument has no value, or an `--arg` or `-D` has no use.
std::vector<std::vector<KernelEntry>> build_entries(const workshop::Workshop& workshop,
                                                    const Device& device,
                                                    const ProgramRequest& request,
                                                    const std::function<void(double)>& advance);

} // namespace texel::compare
