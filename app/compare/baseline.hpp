#pragma once

#include "compare/checker.hpp"

namespace texel::compare {

/// OpenCV's time on one thread and on all. Empty if it lacks one of the operations.
std::vector<Baseline> measure_baselines(const Pipeline& pipeline, View source,
                                        const Checker& checker, const Repeats& repeats);

} // namespace texel::compare
