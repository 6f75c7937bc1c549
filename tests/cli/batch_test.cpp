// Folders, lists, names, streams and reports.

#include "cli/program.hpp"
#include "cli/samples.hpp"

#include <random>

namespace texel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Batch = InScratchFolder;

TEST_F(Batch, BadFilesFailByNameWhileTheRestAreDone) {
  const std::vector<std::string> cut = {"cut.jpg", "cut.png", "cut.tif", "cut.ppm"};
  for (const std::string& name : cut) {
    save("in/" + name, scene({120, 90}));
    std::filesystem::resize_file("in/" + name, std::filesystem::file_size("in/" + name) * 6 / 10);
  }
  write_file("in/text.jpg", "Not an image at all.");
  write_file("in/empty.jpg", "");
  write_file("in/notes.txt", "Not meant to be one.");
  save("in/sub/good.jpg", scene({120, 90}));
  EXPECT_THAT(shell("texel convert in -o out --resize 20"),
              exits(1,
                    "in/cut.jpg: ", "in/cut.png: ", "in/cut.tif: ", "in/cut.ppm: ", "in/text.jpg: ",
                    "in/empty.jpg: ", "1 converted, 6 failed, 1 skipped as not an image"));
  EXPECT_THAT(files_below("out"), ElementsAre("sub/good.jpg"));
}

TEST_F(Batch, FilesAreReadByContentAndWrittenAsNamed) {
  save("in/x.png", scene({8, 6}));
  std::filesystem::rename("in/x.png", "in/x.jpg");
  save("in/Y.JPG", scene({8, 6}));
  save("in/z.jpeg", scene({8, 6}));
  ASSERT_THAT(shell("texel convert in -o out"), succeeds());
  ASSERT_EQ(files_below("out"), files_below("in"));
  EXPECT_EQ(load_image("out/x.jpg").format, FileFormat::jpeg);
}

TEST_F(Batch, NamesAreLiteralAndJsonStaysValid) {
  for (const char* name : {"a%d.jpg", "a[1].jpg", "{stem}.png", "-x.png", "Öl/图片.png",
                           "latin\xE9.png", "quote\"\n\x1b.png", "[a,b]/info.png"}) {
    save("in/" + std::string(name), scene({4, 4}));
  }
  const Outcome outcome = shell("texel convert in -o out --json");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_EQ(files_below("out"), files_below("in"));
  EXPECT_EQ(outcome.json_lines().size(), 8U);

  ASSERT_THAT(shell("cd in && texel convert '[a,b]' '{stem}.png' -o '../[x]' -- -x.png"),
              succeeds());
  EXPECT_THAT(files_below("[x]"), ElementsAre("-x.png", "info.png", "{stem}.png"));
  EXPECT_THAT(shell("texel convert 'gone\x1b[2J\n.png' -o out"),
              exits(1, R"(gone\x1b[2J\x0a.png)"));
}

TEST_F(Batch, JsonTellsWhatHappenedToEachFile) {
  save("in/a.png", scene({40, 30}));
  write_file("in/b.png", "");
  const auto lines = shell("texel convert in -o out --resize 20 --json -j1").json_lines();
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0]["input"], "in/a.png");
  EXPECT_EQ(lines[0]["output"], "out/a.png");
  EXPECT_EQ(lines[0]["status"], "ok");
  EXPECT_EQ(lines[0]["error"], nullptr);
  EXPECT_EQ(lines[0]["input_width"], 40);
  EXPECT_EQ(lines[0]["output_height"], 15);
  EXPECT_EQ(lines[0]["output_bytes"], std::filesystem::file_size("out/a.png"));
  EXPECT_EQ(lines[1]["status"], "failed");
  EXPECT_TRUE(lines[1]["error"].is_string());
}

TEST_F(Batch, WidthsActWhereTheyAreTyped) {
  save("a.jpg", scene({400, 300}));
  ASSERT_THAT(shell("texel convert a.jpg -o out --crop 200x100+0+0 --widths 20,50 --flip h"),
              succeeds());
  EXPECT_THAT(files_below("out"), ElementsAre("a-20w.jpg", "a-50w.jpg"));
  EXPECT_EQ(size_in("out/a-50w.jpg"), (Size{50, 25}));
}

TEST_F(Batch, ResumingWritesTheSameBytesAsOneRun) {
  save("a.jpg", scene({400, 300}));
  const std::string command = "texel convert a.jpg -o out --widths 20,200";
  ASSERT_THAT(shell(command + " && mv out/a-20w.jpg whole.jpg"), succeeds());
  EXPECT_THAT(shell(command + " --skip-existing"), exits(0, "1 converted, 1 skipped as existing"));
  EXPECT_EQ(file_text("out/a-20w.jpg"), file_text("whole.jpg"));
}

TEST_F(Batch, InputsComeFromLists) {
  save("in/Öl 1.png", scene({4, 4}));
  save("in/b.png", scene({4, 4}));
  write_file("list.txt", "\xEF\xBB\xBFin\\Öl 1.png\r\n\r\n\"in\\b.png\"\r\n");
  ASSERT_THAT(shell("texel convert --files-from list.txt -o windows && "
                    "find in -type f -print0 | texel convert --files-from - -o found"),
              succeeds());
  EXPECT_EQ(files_below("windows"), files_below("in"));
  EXPECT_EQ(files_below("found"), files_below("in"));
  EXPECT_THAT(shell("texel convert --files-from gone.txt -o out"), exits(2, "gone.txt"));
}

TEST_F(Batch, PipesCarryOneImageWholeOrNotAtAll) {
  save("a.png", scene({90, 60}));
  ASSERT_THAT(shell("cat a.png | texel convert - -o - --format tif | texel convert - -o - >b"),
              succeeds());
  EXPECT_EQ(load_image("b").format, FileFormat::tiff);
  EXPECT_EQ(samples_in("b"), samples_in("a.png"));
  const Outcome cut = shell("head -c 3000 a.png | texel convert - -o -");
  EXPECT_THAT(cut, exits(1));
  EXPECT_THAT(cut.out, IsEmpty());
}

TEST_F(Batch, ADryRunWritesNothingAndNeedsNoDevice) {
  save("in/a.png", scene({40, 30}));
  const Outcome outcome = shell("texel convert in -o out --resize 50% --dry-run --device none");
  EXPECT_THAT(outcome, exits(0, "1 to convert"));
  EXPECT_EQ(outcome.out, "in/a.png -> out/a.png (20x15)\n");
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Batch, ATerminalIsToldOfCompiling) {
  save("a.png", scene({20, 20}));
  const std::string command = "texel convert a.png --overwrite -o b.png --sobel --invert";
  const std::string on_terminal =
      "TEXEL_CACHE_DIR=/dev/null POCL_CACHE_DIR=$PWD/cache script -qec '" + command + "' /dev/null";
  if (shell("texel devices").out.contains("Portable Computing Language")) {
    EXPECT_THAT(shell(on_terminal).out, testing::HasSubstr("compiling sobel"));
  }
  EXPECT_THAT(shell(command).err, testing::Not(testing::HasSubstr("compiling")));
}

TEST_F(Batch, OnlyATerminalGetsAProgressBar) {
  save("in/a.png", scene({4, 4}));
  EXPECT_THAT(shell("texel convert in -o plain").err,
              testing::MatchesRegex("1 converted[^\r\n]*\n"));
  EXPECT_THAT(shell("texel convert in -o quiet --quiet").err, IsEmpty());
  EXPECT_THAT(shell("script -qec 'texel convert in -o shown --json' /dev/null").out,
              testing::AllOf(HasSubstr("] 0/1"), HasSubstr("#] 1/1"), HasSubstr("files/s")));
}

// PoCL 3.1 aborts if one kernel runs on several queues with growing ranges.
TEST_F(Batch, MixedSizesSurviveManyDriverThreads) {
  std::mt19937 random(8);
  std::uniform_int_distribution side(1, 260);
  for (int index = 0; index < 60; ++index) {
    save("in/" + std::to_string(index) + (index % 2 == 0 ? ".jpg" : ".ppm"),
         scene({side(random), side(random)}));
  }
  ASSERT_THAT(shell("POCL_MAX_PTHREAD_COUNT=8 texel convert in -o many --resize 61% -j8 && "
                    "texel convert in -o one --resize 61% -j1"),
              succeeds());
  ASSERT_EQ(files_below("many"), files_below("in"));
  EXPECT_THAT(shell("diff -r many one"), succeeds());
}

} // namespace
} // namespace texel::test
