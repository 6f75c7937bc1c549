#pragma once

// How the ranks of a team divide a batch and a machine.

#include "batch/job_list.hpp"
#include "batch/team.hpp"

#include <texel/device.hpp>

#include <functional>

namespace texel::batch {

/// Rank 0 calls `make_list`, and every rank gets the result. If that throws, rank 0 throws the
/// same and the others get nothing.
std::optional<JobList> list_once(Team& team, const std::function<JobList()>& make_list);

/// This rank's share of `cores`, which are those that it may run on.
int share_of_cores(int cores, const Seat& seat);

/// The ranks of a machine take turns among its devices that are of the same model as `best`.
Device device_for_rank(const std::vector<Device>& devices, const Device& best, const Seat& seat);

} // namespace texel::batch
