// Deep Zoom and pyramidal TIFF, judged by libvips and OpenSlide.

#include "cli/forged.hpp"
#include "codec/colour.hpp"

#include <csignal>
#include <thread>

namespace texel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Pyramids = InScratchFolder;

TEST_F(Pyramids, TheManualsDeepZoomHasTheTilesOfLibvips) {
  save("map.tif", scene({763, 509}));
  ASSERT_THAT(shell(manual_command("pyramids.md", "-o map.dzi")), succeeds());
  ASSERT_THAT(shell("vips dzsave map.tif theirs --suffix '.jpeg[Q=85]' && "
                    "rm -f theirs_files/vips-properties.xml"),
              succeeds());
  ASSERT_EQ(files_below("map_files"), files_below("theirs_files"));
  for (const std::string& name : files_below("map_files")) {
    const Image ours = load_image("map_files/" + name).image;
    const Image theirs = load_image("theirs_files/" + name).image;
    ASSERT_EQ(ours.shape(), theirs.shape()) << name;
    EXPECT_GE(psnr_between(ours, theirs), 34) << name;
  }
  EXPECT_THAT(file_text("map.dzi"),
              testing::AllOf(HasSubstr(R"(Format="jpeg" Overlap="1" TileSize="254")"),
                             HasSubstr(R"(Width="763" Height="509")")));
}

TEST_F(Pyramids, OpenSlideReadsEveryLevelOfTheManualsTiff) {
  const Image image = scene({1027, 515});
  save("map.tif", image);
  ASSERT_THAT(shell(manual_command("pyramids.md", "--pyramid")), succeeds());
  EXPECT_EQ(shell("openslide-show-properties slide.tif | grep '].width' | cut -d\\' -f2").out,
            "1027\n513\n256\n");
  ASSERT_THAT(shell("openslide-write-png slide.tif 0 0 2 256 128 small.png && "
                    "vips extract_band small.png ours.ppm 0 --n 3 && "
                    "vips crop map.tif even.v 0 0 1024 512 && vips shrink even.v theirs.ppm 4 4"),
              succeeds());
  EXPECT_GE(psnr_between(load_image("ours.ppm").image, load_image("theirs.ppm").image), 30);
}

TEST_F(Pyramids, ALosslessTiffHoldsTheVerySamplesWithTheirProfileAndMetadata) {
  const Image deep = painted({{70, 45}, {4, Depth::u16}},
                             [](int x, int y, int c) { return 1000 + 700 * x + 90 * y + c; });
  save("in/deep.png", deep, {}, {.icc = adobe_rgb_profile()});
  save_camera_jpeg("in/camera.jpg");
  ASSERT_THAT(shell("texel convert in -o out --pyramid --tile 32 --compression deflate "
                    "--keep-metadata && vips copy out/deep.tif seen.png"),
              succeeds());
  EXPECT_EQ(samples_in("seen.png"), samples_of(deep));
  EXPECT_EQ(Decoder("out/deep.tif").frame().colour.icc, adobe_rgb_profile());
  EXPECT_EQ(vips_header("'out/deep.tif[page=2]'", "width"), "17");
  EXPECT_EQ(tags_in("out/camera.tif")["Panasonic:LensType"], "LUMIX G VARIO 12-35");
  EXPECT_THAT(shell("texel convert out --in-place --pyramid"), exits(0, "2 unchanged"));
}

TEST_F(Pyramids, AStreamedImageGivesTheSameFiles) {
  save("a.ppm", scene({3000, 2800}));
  const std::string convert =
      "texel convert a.ppm --invert --format dzi,tif --pyramid --compression jpeg ";
  ASSERT_THAT(shell(convert + "-o whole && " + convert + "-o streamed --memory 50M"), succeeds());
  EXPECT_THAT(shell("diff -r whole streamed"), succeeds());
}

TEST_F(Pyramids, OverwritingLeavesNoOldTileAndSparesOtherFolders) {
  save("a.png", scene({40, 30}));
  const std::string convert = "texel convert a.png -o out/a.dzi --tile-format png ";
  ASSERT_THAT(shell(convert + "--tile 8 --tile-overlap 0"), succeeds());
  EXPECT_EQ(size_in("out/a_files/6/4_3.png"), (Size{8, 6}));
  EXPECT_THAT(shell(convert), exits(1, "--overwrite"));
  EXPECT_THAT(shell("texel convert out/a_files/6/0_0.png -o out/a.dzi --overwrite"),
              exits(2, "is a tile"));
  ASSERT_THAT(shell(convert + "--overwrite --resize 2"), succeeds());
  EXPECT_THAT(files_below("out"), ElementsAre("a.dzi", "a_files/0/0_0.png", "a_files/1/0_0.png"));

  write_file("out/a_files/notes.txt", "mine");
  EXPECT_THAT(shell(convert + "--overwrite"), exits(1, "notes.txt is no part of a pyramid"));
  EXPECT_EQ(files_below("out").size(), 4U);
}

TEST_F(Pyramids, AFailureHalfWayLeavesTheOldOne) {
  save("old.png", scene({2, 2}));
  save_black("large.ppm", {3000, 3000});
  ASSERT_THAT(shell("texel convert old.png -o out/a.dzi && cp -r out before && "
                    "head -c 20000000 large.ppm > cut.ppm"),
              succeeds());
  EXPECT_THAT(shell("texel convert cut.ppm -o out/a.dzi --overwrite --memory 45M"), exits(1));
  // One tile passes this limit, as on a disk that fills.
  EXPECT_THAT(shell("ulimit -f 32768; texel convert large.ppm -o out/a.dzi --overwrite "
                    "--tile 2900 --tile-format ppm"),
              exits(1, "cannot write"));
  EXPECT_THAT(shell("diff -r before out"), succeeds());
}

TEST_F(Pyramids, CtrlCLeavesTheOldOne) {
  save("old.png", scene({2, 2}));
  save_black("large.ppm", {30000, 30000});
  ASSERT_THAT(shell("texel convert old.png -o out/a.dzi && cp -r out before"), succeeds());
  Process process("exec texel convert large.ppm -o out/a.dzi --overwrite");
  for (int tries = 0; tries < 60'000 && files_below("out").size() < 20; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(process.id(), SIGINT);
  EXPECT_THAT(process.wait(), exits(130));
  EXPECT_THAT(shell("diff -r before out"), succeeds());
}

TEST_F(Pyramids, ARerunAmongTheInputsPassesOverItsOwnTiles) {
  save("in/a.png", scene({4, 4}));
  const std::string command = "texel convert in -o in --format dzi --update";
  ASSERT_THAT(shell(command), exits(0, "1 converted"));
  EXPECT_THAT(shell(command), exits(0, "0 converted, 1 skipped"));
}

} // namespace
} // namespace texel::test
