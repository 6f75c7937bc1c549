#include "cli/program.hpp"

namespace texel::test {
namespace {

using LearnCommand = InScratchFolder;

TEST_F(LearnCommand, ListsTheLessons) {
  EXPECT_THAT(shell("texel learn").out, testing::HasSubstr("reduce-and-scan"));
  EXPECT_THAT(files_below("."), testing::IsEmpty());
}

TEST_F(LearnCommand, KeepsAStudentsEditsAndRunsThemWhenAsked) {
  const std::string learn = "texel learn samplers -o week2 --size 64";
  ASSERT_THAT(shell(learn), succeeds());
  EXPECT_THAT(files_below("week2"), testing::ElementsAre("samplers.cl", "samplers.html"));
  ASSERT_THAT(shell("sed -i 's/sampler, place/sampler, place.yx/' week2/samplers.cl"), succeeds());

  EXPECT_THAT(shell(learn), exits(0, "week2/samplers.cl", "add --kernel"));
  EXPECT_THAT(shell(learn + " --kernel week2/samplers.cl"), exits(1, "a check failed: NEAREST"));
  EXPECT_THAT(file_text("week2/samplers.html"), testing::HasSubstr("sampler, place.yx"));
}

TEST_F(LearnCommand, RefusesWrongArgumentsBeforeWritingAnything) {
  write_file("site/samplers.html", "my own page");
  EXPECT_THAT(shell("texel learn samplers -o site"), exits(2, "is not a lesson's page"));
  EXPECT_THAT(shell("texel learn sampler"), exits(2, "samplers"));
  EXPECT_THAT(shell("texel learn samplers --size 1000"), exits(2, "power of two"));
  EXPECT_THAT(shell("texel learn samplers --kernel gone.cl"), exits(2, "gone.cl"));
  EXPECT_THAT(shell("texel learn all --kernel gone.cl"), exits(2, "one lesson"));
  EXPECT_THAT(files_below("."), testing::ElementsAre("site/samplers.html"));
  EXPECT_EQ(file_text("site/samplers.html"), "my own page");
}

} // namespace
} // namespace texel::test
