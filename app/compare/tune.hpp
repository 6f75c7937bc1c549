#pragma once

#include "compare/results.hpp"
#include "compare/subjects.hpp"

namespace texel::compare {

/// Throws a UsageError unless the subject is one pass of a kind that tuning knows.
void check_tunable(const Subject& subject, Shape source);

/// The layout with the least time on the device, then its fastest kernel. `incumbent` keeps its
/// place in a tie. Nothing if no exact variant was correct.
std::optional<Variant> best_exact_variant(const Measurement& measurement, const Pass& pass,
                                          const Variant& incumbent);

/// Adds choices to those saved for the device, and returns the file's path.
std::string save_tuning(const Device& device, Tuning choices);

} // namespace texel::compare
