#include "platform/output_file.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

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
  start_writing(Replace::durably)->commit();
  expect_only("new");
  EXPECT_EQ(std::filesystem::status("out/x").permissions(), mode);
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
