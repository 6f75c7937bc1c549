// Nothing is lost, and nothing is left half written.

#include "cli/program.hpp"
#include "cli/samples.hpp"

#include <csignal>
#include <sys/wait.h>
#include <thread>

namespace texel::test {
namespace {

using std::filesystem::perms;
using testing::ElementsAre;

using Safety = InScratchFolder;

TEST_F(Safety, AnInputIsNeverReplacedUnderAnyName) {
  save("in/a.png", scene({8, 8}));
  const std::string before = file_text("in/a.png");
  ASSERT_THAT(shell("ln -s in/a.png soft.png && ln in/a.png hard.png && ln -s in linked"),
              succeeds());
  for (const std::string output :
       {"./in/../in/a.png", "soft.png", "hard.png", "linked", "in", "new/../in"}) {
    EXPECT_THAT(shell("texel convert in/a.png --flip h --overwrite -o " + output),
                exits(2, "in/a.png", "--in-place"))
        << output;
  }
  EXPECT_THAT(shell("texel convert - --flip h --overwrite -o in/a.png <in/a.png"), exits(2));
  EXPECT_EQ(file_text("in/a.png"), before);
}

TEST_F(Safety, CollisionsAreRefusedBeforeAnyWrite) {
  for (const char* path : {"a/first.png", "a/x.png", "b/x.png", "a/x.jpg"}) {
    save(path, scene({4, 4}));
  }
  EXPECT_THAT(shell("texel convert a/first.png a/x.png b/x.png -o out"),
              exits(2, "a/x.png", "b/x.png"));
  EXPECT_THAT(shell("texel convert a -o out --format webp"), exits(2, "a/x.png", "a/x.jpg"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Safety, AnExistingOutputNeedsAFlag) {
  save("in/a.png", scene({4, 4}));
  save("in/b.png", scene({4, 4}));
  write_file("out/a.png", "mine");
  EXPECT_THAT(shell("texel convert in -o out"),
              exits(1, "out/a.png", "--overwrite", "1 converted"));
  EXPECT_THAT(shell("texel convert in -o out --skip-existing"), exits(0, "2 skipped"));
  EXPECT_EQ(file_text("out/a.png"), "mine");
  EXPECT_THAT(shell("texel convert in -o out --overwrite"), succeeds());
  EXPECT_EQ(samples_in("out/a.png"), samples_in("in/a.png"));
}

TEST_F(Safety, InPlaceKeepsPermissionsAndLinksAndSparesDamagedFiles) {
  save("in/a.png", scene({40, 20}));
  std::filesystem::permissions("in/a.png", perms{0640});
  std::filesystem::create_symlink("a.png", "in/0.png");
  const std::string damaged = file_text("in/a.png").substr(0, 500);
  write_file("in/cut.png", damaged);
  EXPECT_THAT(shell("texel convert in --in-place --resize 50%"), exits(1, "1 converted, 1 failed"));
  EXPECT_EQ(size_in("in/a.png"), (Size{20, 10}));
  EXPECT_EQ(std::filesystem::status("in/a.png").permissions(), perms{0640});
  EXPECT_TRUE(std::filesystem::is_symlink("in/0.png"));
  EXPECT_EQ(file_text("in/cut.png"), damaged);
  EXPECT_THAT(files_below("in"), ElementsAre("0.png", "a.png", "cut.png"));
}

TEST_F(Safety, AFailedWriteCostsOnlyThatFile) {
  save_black("in/large.ppm", {3000, 3000});
  save("in/small.ppm", scene({8, 8}));
  write_file("out/large.ppm", "old");
  // 16 MiB leaves room for the files of the driver's compiler.
  EXPECT_THAT(shell("ulimit -f 32768; texel convert in -o out --overwrite"),
              exits(1, "in/large.ppm: cannot write", "1 converted"));
  EXPECT_THAT(files_below("out"), ElementsAre("large.ppm", "small.ppm"));
  EXPECT_EQ(file_text("out/large.ppm"), "old");
  EXPECT_THAT(shell("texel convert in/small.ppm -o - >/dev/full"), exits(1, "No space"));
}

TEST_F(Safety, AnUnreadableFolderFailsAlone) {
  save("in/a.png", scene({4, 4}));
  save("in/locked/b.png", scene({4, 4}));
  // Root reads everything unless it gives that right up.
  const std::string plainly = geteuid() == 0 ? "setpriv --bounding-set=-all " : "";
  if (shell("chmod 0 in/locked; " + plainly + "sh -c '! ls in/locked'").status != 0) {
    GTEST_SKIP() << "this user cannot be kept out of a folder";
  }
  EXPECT_THAT(shell(plainly + "texel convert in -o out"),
              exits(1, "in/locked: ", "Permission denied"));
  EXPECT_THAT(files_below("out"), ElementsAre("a.png"));
  std::filesystem::permissions("in/locked", perms::owner_all);
}

bool is_writing_to_out(pid_t process) {
  const std::string folder = std::filesystem::absolute("out/").string();
  std::error_code gone;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/fd", gone)) {
    if (read_symlink(entry, gone).string().starts_with(folder)) {
      return true;
    }
  }
  return false;
}

/// Lets the process run a moment at a time, and leaves it stopped in the middle of its second file.
bool stop_mid_batch(pid_t process) {
  siginfo_t event{};
  while (kill(process, SIGSTOP) == 0 &&
         waitid(P_PID, process, &event, WSTOPPED | WEXITED | WNOWAIT) == 0 &&
         event.si_code == CLD_STOPPED) {
    if (std::filesystem::exists("out/0.png") && is_writing_to_out(process)) {
      return true;
    }
    kill(process, SIGCONT);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return false;
}

class Signalled : public InScratchFolder, public testing::WithParamInterface<int> {};

TEST_P(Signalled, LeavesOnlyWholeFilesAndCanBeResumed) {
  save("in/0.ppm", scene({600, 400}));
  for (int index = 1; index < 12; ++index) {
    std::filesystem::create_hard_link("in/0.ppm", "in/" + std::to_string(index) + ".ppm");
  }
  const std::string command = "exec texel convert in -o out --format png";
  Process process(command + " --effort 9 -j1");
  ASSERT_TRUE(stop_mid_batch(process.id())) << process.wait();
  kill(process.id(), GetParam());
  kill(process.id(), SIGCONT);
  EXPECT_THAT(process.wait(), exits(128 + GetParam(), GetParam() == SIGKILL ? "" : "interrupted"));

  EXPECT_LT(files_below("out").size(), 12U);
  for (const std::string& name : files_below("out")) {
    EXPECT_EQ(file_text("out/" + name), file_text("out/0.png")) << name;
  }
  EXPECT_THAT(shell(command + " --skip-existing"), succeeds());
  EXPECT_EQ(files_below("out").size(), 12U);
}

INSTANTIATE_TEST_SUITE_P(By, Signalled, testing::Values(SIGINT, SIGTERM, SIGKILL));

} // namespace
} // namespace texel::test
