#pragma once

// `compare --program`: a user's own kernels against each other.

#include "compare/experiment.hpp"
#include "compare/program/request.hpp"
#include "platform/containment.hpp"

namespace texel::compare {

/// Takes the input, sizes, repeats and sweeps from `experiment`. There is one study, unless the
/// defines change the picture. Throws a UsageError if the request cannot be met.
DeviceResults race_programs(const Engine& engine, const Experiment& experiment,
                            const ProgramRequest& request, const Supervised& supervised,
                            const Announcer& announce);

} // namespace texel::compare
