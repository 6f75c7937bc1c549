// Several MPI ranks, all on this machine.

#include "cli/program.hpp"
#include "cli/samples.hpp"

namespace texel::test {
namespace {

class Cluster : public InScratchFolder {
protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (std::string_view(TEXEL_MPIEXEC).empty()) {
      GTEST_SKIP() << "built without MPI";
    }
    for (int index = 0; index < files; ++index) {
      save("in/" + std::to_string(index % 3) + "/\xE9 " + std::to_string(index) + ".jpg",
           scene({30 + 20 * index, 90}));
    }
  }

  static Outcome mpiexec(const std::string& words) {
    // Open MPI otherwise refuses root, and more ranks than cores.
    return shell("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
                 "OMPI_MCA_rmaps_base_oversubscribe=1 "
                 "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe " TEXEL_MPIEXEC " " +
                 words);
  }

  static constexpr int files = 12;
};

TEST_F(Cluster, RanksWriteEachFileOnceAndAsOneProcessWould) {
  write_file("in/bad.jpg", "");
  write_file("in/notes.txt", "");
  ASSERT_THAT(shell("texel convert in -o alone --widths 10,25"), exits(1));
  const Outcome outcome = mpiexec("-n 3 texel convert in -o ranks --widths 10,25 --mpi --json");
  EXPECT_THAT(outcome, exits(1, "in/bad.jpg", "24 converted, 1 failed, 1 skipped as not an image"));
  EXPECT_EQ(outcome.err.find("converted"), outcome.err.rfind("converted"));
  EXPECT_EQ(outcome.json_lines().size(), 2U * files + 1);
  EXPECT_THAT(shell("diff -r alone ranks"), succeeds());

  ASSERT_THAT(shell("rm -r ranks/1 in/bad.jpg"), succeeds());
  EXPECT_THAT(mpiexec("-n 2 texel convert in -o ranks --widths 10,25 --mpi --skip-existing"),
              exits(0, "8 converted, 16 skipped as existing"));
  EXPECT_THAT(shell("diff -r alone ranks"), succeeds());
}

TEST_F(Cluster, InPlaceChangesEachFileOnce) {
  ASSERT_THAT(shell("texel convert in -o alone --resize 50%"), succeeds());
  EXPECT_THAT(mpiexec("-n 2 texel convert in --in-place --resize 50% --mpi"), succeeds());
  EXPECT_THAT(shell("diff -r alone in"), succeeds());
}

TEST_F(Cluster, TheLauncherOfAnotherMpiIsRefusedBeforeAnyWrite) {
  EXPECT_THAT(shell("MV2_COMM_WORLD_SIZE=2 texel convert in -o out --mpi"), exits(2, "launcher"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Cluster, ACollisionStopsEveryRank) {
  const Outcome outcome = mpiexec("-n 2 texel convert in -o out --name x.jpg --mpi");
  EXPECT_THAT(outcome, exits(2, "would both be written", "them apart"));
  EXPECT_EQ(outcome.err.find("them apart"), outcome.err.rfind("them apart"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Cluster, ARankWithoutADeviceLeavesTheFilesToTheOthers) {
  const std::string rank = "-n 1 texel convert in -o out --resize 10 --mpi";
  EXPECT_THAT(mpiexec(rank + " --device no-such : " + rank), exits(3, "no-such", "12 converted"));
  EXPECT_EQ(files_below("out"), files_below("in"));
}

} // namespace
} // namespace texel::test
