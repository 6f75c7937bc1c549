#include "platform/cgroup.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fstream>

namespace texel {
namespace {

/// "max" and -1 both mean that there is no limit.
double limit_in(const std::filesystem::path& file, int word = 0) {
  std::ifstream text(file);
  double number = 0;
  while (word-- >= 0 && text >> number) {
  }
  return text && number > 0 ? number : INFINITY;
}

void tighten(CgroupLimits& limits, const std::filesystem::path& group) {
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    limits.memory_bytes = std::min(limits.memory_bytes, limit_in(group / file));
  }
  if (const double quota = limit_in(group / "cpu.max"); std::isfinite(quota)) {
    limits.cores = std::min(limits.cores, quota / limit_in(group / "cpu.max", 1));
  }
  if (const double quota = limit_in(group / "cpu.cfs_quota_us"); std::isfinite(quota)) {
    limits.cores = std::min(limits.cores, quota / limit_in(group / "cpu.cfs_period_us"));
  }
}

} // namespace

CgroupLimits cgroup_limits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "NUMBER:CONTROLLERS:PATH". Version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    for (const std::string_view controller : split(controllers, ',')) {
      if (!controller.empty() && controller != "cpu" && controller != "memory") {
        continue;
      }
      // A container may see its own group at the top, and then nothing by that path.
      std::filesystem::path group = root / "sys/fs/cgroup" / controller;
      tighten(limits, group);
      for (const auto& name : std::filesystem::path(path).relative_path()) {
        tighten(limits, group /= name);
      }
    }
  }
  return limits;
}

} // namespace texel
