#pragma once

// How the ranks of a team divide a batch and a machine.

#include "batch/plan.hpp"
#include "batch/team.hpp"

#include <texel/device.hpp>

#include <functional>

namespace texel::batch {

/// Rank 0 calls `make_plan`, and every rank gets the result. If that throws, rank 0 throws the
/// same and the others get nothing.
std::optional<Plan> plan_once(Team& team, const std::function<Plan()>& make_plan);

/// This rank's share of `cores`, which are those that it may run on.
int share_of_cores(int cores, const Seat& seat);

/// The ranks of a machine take turns among its devices that are of the same model as `best`.
Device device_for_rank(const std::vector<Device>& devices, const Device& best, const Seat& seat);

} // namespace texel::batch
