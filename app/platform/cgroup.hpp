#pragma once

#include <cmath>
#include <filesystem>

namespace texel {

/// What a container, Slurm or systemd allows this process. Infinite where nothing is said.
struct CgroupLimits {
  double cores = INFINITY;
  double memory_bytes = INFINITY;
};

/// The tightest limits of the process's control groups and their parents, in version 1 or 2.
/// `root` holds `proc` and `sys`.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

} // namespace texel
