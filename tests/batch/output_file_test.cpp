#include "platform/output_file.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace texel::test {
namespace {

class SafeWrite : public InScratchFolder, public testing::WithParamInterface<Staging> {
protected:
  static std::unique_ptr<OutputFile> start_writing(Replace replace) {
    auto file = std::make_unique<OutputFile>("out/x", replace, GetParam());
    file->sink().write(Bytes{'n', 'e', 'w'});
    return file;
  }
  static void expect_only(const std::string& text) {
    EXPECT_THAT(files_below("out"), testing::ElementsAre("x"));
    EXPECT_EQ(file_text("out/x"), text);
  }
};

TEST_P(SafeWrite, AppearsOnlyWhenCommitted) {
  const auto file = start_writing(Replace::never);
  EXPECT_FALSE(std::filesystem::exists("out/x"));
  EXPECT_EQ(file->commit(), 3U);
  expect_only("new");
}

TEST_P(SafeWrite, LeavesTheOldFileIfGivenUp) {
  write_file("out/x", "old");
  start_writing(Replace::yes).reset();
  expect_only("old");
}

TEST_P(SafeWrite, KeepsAFileThatAppearedMeanwhile) {
  auto file = start_writing(Replace::never);
  write_file("out/x", "other");
  EXPECT_THAT([&] { file->commit(); }, throws_naming<Error>("exists"));
  file.reset();
  expect_only("other");
}

TEST_P(SafeWrite, HandsOnThePermissionsOfAReplacedFile) {
  const std::filesystem::perms mode{0640};
  write_file("out/x", "old");
  std::filesystem::permissions("out/x", mode);
  start_writing(Replace::yes)->commit(file_status("out/x").version());
  expect_only("new");
  EXPECT_EQ(std::filesystem::status("out/x").permissions(), mode);
}

TEST_P(SafeWrite, LeavesAnOriginalThatWasSavedMeanwhile) {
  write_file("out/x", "old");
  const FileVersion read = file_status("out/x").version();
  auto file = start_writing(Replace::yes);
  write_file("out/x", "newer");
  EXPECT_THAT([&] { file->commit(read); }, throws_naming<Error>("meanwhile"));
  file.reset();
  expect_only("newer");
}

/// Makes the kernel answer as FUSE's exFAT does: no links, and no flags for renaming.
void refuse_links_and_careful_renames() {
  std::vector<sock_filter> rules = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  const auto refuse = [&](std::uint32_t call, std::uint32_t error) {
    rules.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error));
  };
  refuse(SYS_renameat2, EINVAL);
  refuse(SYS_linkat, EPERM);
#ifdef SYS_link
  refuse(SYS_link, EPERM);
#endif
  rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(rules.size()), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    std::_Exit(2);
  }
}

using BareFileSystemDeathTest = InScratchFolder;

TEST_F(BareFileSystemDeathTest, TakesNewFilesAndKeepsOldOnes) {
  write_file("taken", "old");
  const auto write_both = [] {
    refuse_links_and_careful_renames();
    OutputFile("free", Replace::never, Staging::hidden).commit();
    try {
      OutputFile("taken", Replace::never, Staging::hidden).commit();
    } catch (const Error&) {
      std::_Exit(0);
    }
  };
  EXPECT_EXIT(write_both(), testing::ExitedWithCode(0), "");
  EXPECT_THAT(files_below("."), testing::ElementsAre("free", "taken"));
  EXPECT_EQ(file_text("taken"), "old");
}

TEST_P(SafeWrite, LeavesNothingWhenTheProcessIsInterrupted) {
  const auto interrupted = [] {
    const auto file = start_writing(Replace::never);
    abandon_outputs();
    std::_Exit(0);
  };
  EXPECT_EXIT(interrupted(), testing::ExitedWithCode(0), "");
  EXPECT_TRUE(std::filesystem::is_empty("out"));
}

INSTANTIATE_TEST_SUITE_P(DeathTest, SafeWrite, testing::Values(Staging::nameless, Staging::hidden));

} // namespace
} // namespace texel::test
