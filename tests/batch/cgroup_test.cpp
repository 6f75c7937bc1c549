#include "platform/cgroup.hpp"
#include "scratch_folder.hpp"

namespace texel::test {
namespace {

using Cgroups = InScratchFolder;

TEST_F(Cgroups, TheTightestOfNestedGroupsHolds) {
  write_file("proc/self/cgroup", "0::/slurm/job:7/step\n");
  write_file("sys/fs/cgroup/slurm/memory.max", "9000\n");
  write_file("sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
  write_file("sys/fs/cgroup/slurm/job:7/memory.max", "4000\n");
  write_file("sys/fs/cgroup/slurm/job:7/step/memory.max", "max\n");
  write_file("sys/fs/cgroup/slurm/job:7/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_limits(".").memory_bytes, 4000);
  EXPECT_EQ(cgroup_limits(".").cores, 2.5);
}

TEST_F(Cgroups, VersionOneIsReadAlsoFromInsideAContainer) {
  write_file("proc/self/cgroup", "5:memory:/docker/unseen\n3:cpu,cpuacct:/job\n1:name=systemd:/\n");
  write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write_file("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "150000\n");
  write_file("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "50000\n");
  EXPECT_EQ(cgroup_limits(".").memory_bytes, 5000);
  EXPECT_EQ(cgroup_limits(".").cores, 3);
}

TEST_F(Cgroups, NoneMeansNoLimit) { EXPECT_EQ(cgroup_limits(".").cores, INFINITY); }

} // namespace
} // namespace texel::test
