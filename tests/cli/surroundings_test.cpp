// Other tools' habits, other programs at work, and machines that are not as they should be.

#include "cli/program.hpp"
#include "cli/samples.hpp"

#include <csignal>
#include <thread>

namespace texel::test {
namespace {

using testing::ElementsAre;

using Surroundings = InScratchFolder;

TEST_F(Surroundings, ResultsAmongTheirSourcesAreNotInputsOfTheNextRun) {
  save("photos/a.jpg", scene({8, 8}));
  save("photos/b.webp", scene({8, 8}));
  const std::string command = "texel convert photos -o photos --skip-existing ";
  EXPECT_THAT(shell(command + "--format webp"), exits(0, "1 converted"));
  EXPECT_THAT(shell(command + "--format webp"), exits(0, "0 converted, 2 skipped"));
  std::filesystem::remove("photos/a.webp");
  EXPECT_THAT(shell(command + "--widths 4 && " + command + "--widths 4"), exits(0, "0 converted"));
  EXPECT_THAT(files_below("photos"), ElementsAre("a-4w.jpg", "a.jpg", "b-4w.webp", "b.webp"));
}

TEST_F(Surroundings, AFileOfAnotherKindIsNotTakenForAFolder) {
  save("a.png", scene({4, 4}));
  EXPECT_THAT(shell("texel convert a.png -o scan.pdf"), exits(2, "does not write .pdf"));
  EXPECT_THAT(shell("texel convert a.png -o example.com/"), succeeds());
  EXPECT_THAT(files_below("."), ElementsAre("a.png", "example.com/a.png"));
}

TEST_F(Surroundings, EveryClashIsNamedWithTheWayOut) {
  for (const char* path : {"in/IMG_1.PNG", "in/IMG_1.JPG", "in/IMG_2.PNG", "in/IMG_2.JPG"}) {
    save(path, scene({4, 4}));
  }
  const std::string way_out = "--name '{stem}-{srcext}.{ext}'";
  EXPECT_THAT(shell("texel convert in -o out --format webp"),
              exits(2, "IMG_1.PNG", "IMG_2.PNG", way_out));
  ASSERT_THAT(shell("texel convert in -o out --format webp " + way_out), succeeds());
  EXPECT_THAT(files_below("out"),
              ElementsAre("IMG_1-JPG.webp", "IMG_1-PNG.webp", "IMG_2-JPG.webp", "IMG_2-PNG.webp"));
}

TEST_F(Surroundings, OtherToolsOptionsGetOurSpelling) {
  save("a.png", scene({4, 4}));
  for (const auto& [foreign, own] : {std::pair{"--strip", "--drop-metadata"},
                                     {"-resize 50%", "--resize"},
                                     {"-quality 80", "--quality"},
                                     {"--auto-orient", "always turned upright"},
                                     {"-q 60", "--quality"}}) {
    EXPECT_THAT(shell(std::string("texel convert a.png -o out ") + foreign), exits(2, own));
  }
  EXPECT_FALSE(std::filesystem::exists("out"));
  EXPECT_THAT(shell("cp a.png 60; texel convert -q 60 -o -strip --rotate -90"), succeeds());
}

TEST_F(Surroundings, ImagesOfOtherFormatsAreNamedAsSuch) {
  write_file("in/a.psd", "8BPS");
  write_file("in/b.ico", {"\0\0\1\0\2\0", 6});
  write_file("in/c.CR3", "raw");
  write_file("in/d.txt", "text");
  EXPECT_THAT(shell("texel convert in -o out"),
              exits(0, "a.psd", "Photoshop", "b.ico", "c.CR3", "camera raw",
                    "3 skipped as images that texel does not read, 1 skipped as not an image"));
  EXPECT_THAT(shell("texel convert in/a.psd -o out"), exits(1, "does not read Photoshop"));
}

TEST_F(Surroundings, AFoldersDefaultAccessListDoesNotOpenAReplacedFile) {
  save("in/a.png", scene({8, 8}));
  ASSERT_THAT(shell("command -v setfacl"), succeeds());
  if (shell("chmod 640 in/a.png && setfacl -d -m u:4321:r in").status != 0) {
    GTEST_SKIP() << "this file system has no access control lists";
  }
  const std::string before = shell("getfacl in/a.png").out;
  EXPECT_EQ(shell("texel convert in --in-place --resize 50% && getfacl in/a.png").out, before);
}

TEST_F(Surroundings, TwoRunsAtOnceChangeEachFileOnce) {
  for (int index = 0; index < 24; ++index) {
    save("in/" + std::to_string(index) + ".png", scene({400, 400}));
  }
  const auto halved = [] {
    return std::ranges::count(files_below("in"), 200, [](const std::string& name) {
      return name.starts_with('.') ? 0 : size_in("in/" + name).width;
    });
  };
  const std::string command = "exec texel convert in --in-place --resize 50% --effort 9 -j1";
  Process first(command);
  for (int tries = 0; halved() == 0 && tries < 60'000; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(first.id(), SIGSTOP);
  EXPECT_THAT(shell(command), exits(1, "meanwhile"));
  kill(first.id(), SIGCONT);
  first.wait();
  EXPECT_EQ(halved(), 24);
}

TEST_F(Surroundings, AnUnwritableHomeStillHasADevice) {
  save("a.png", scene({8, 8}));
  EXPECT_THAT(shell("unset XDG_CACHE_HOME POCL_CACHE_DIR; HOME=/proc/none TMPDIR=$PWD "
                    "texel convert a.png -o b.png"),
              succeeds());
}

TEST_F(Surroundings, CachesCutToNothingAreMadeAgain) {
  save("a.png", scene({8, 8}));
  const std::string convert = "POCL_CACHE_DIR=$PWD/pocl TEXEL_CACHE_DIR=$PWD/texel "
                              "texel convert a.png -o b.png --overwrite";
  ASSERT_THAT(shell(convert), succeeds());
  for (const std::string folders : {"pocl", "pocl texel"}) {
    EXPECT_THAT(shell("find " + folders + " -type f -exec truncate -s 0 {} +; " + convert),
                succeeds());
  }
}

} // namespace
} // namespace texel::test
