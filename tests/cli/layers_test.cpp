// Watermarks, masks and trims on files.

#include "cli/program.hpp"
#include "cli/samples.hpp"
#include "codec/colour.hpp"

#include <ranges>

namespace texel::test {
namespace {

using ::testing::ElementsAre;
using LayerFiles = InScratchFolder;
using TrimmedFiles = InScratchFolder;

Image white_with_black(Size size, Rect black) {
  return painted({size, {}}, [=](int x, int y, int /*channel*/) {
    return x >= black.x && x < black.right() && y >= black.y && y < black.bottom() ? 0 : 255;
  });
}

TEST_F(LayerFiles, OneThatCannotBeReadStopsEverything) {
  save("in/a.png", scene({20, 20}));
  write_file("text.png", "no image");
  for (const std::string option : {"--overlay missing.png", "--mask text.png"}) {
    EXPECT_THAT(shell("texel convert in -o out " + option), exits(2, option));
  }
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(LayerFiles, IsReadOnceForABatch) {
  for (const char* name : {"in/a.png", "in/b.png", "in/c.png"}) {
    save(name, tiled({{4, 1}, {}}, {0}));
  }
  save("logo.png", tiled({{4, 1}, {2, Depth::u16}}, {65535, 13107}));
  // A pipe cannot be read twice.
  EXPECT_THAT(shell("cat logo.png | texel convert in -o out --overlay /dev/stdin --widths 1,2"),
              succeeds());
  EXPECT_THAT(samples_in("out/c-1w.png"), ElementsAre(51, 51, 51));
}

TEST_F(LayerFiles, AnOverlayTakesEachImagesColourSpace) {
  const ColourSpace adobe{.icc = adobe_rgb_profile()};
  save("in/adobe.png", tiled({{1, 1}, {}}, {9}), {}, adobe);
  save("in/plain.png", tiled({{1, 1}, {}}, {9}));
  save("green.png", tiled({{1, 1}, {}}, {0, 255, 0}));
  save("adobe-green.png", tiled({{1, 1}, {}}, {144, 255, 60}), {}, adobe);
  const auto near = [](int level) {
    return ::testing::AllOf(::testing::Ge(level - 1), ::testing::Le(level + 1));
  };
  EXPECT_THAT(shell("texel convert in -o out --overlay green.png"), succeeds());
  EXPECT_THAT(samples_in("out/adobe.png"), ElementsAre(near(144), 255, near(60)));
  EXPECT_THAT(samples_in("out/plain.png"), ElementsAre(0, 255, 0));
  EXPECT_THAT(shell("texel convert in -o back --overlay adobe-green.png"), succeeds());
  EXPECT_THAT(samples_in("back/plain.png"), ElementsAre(near(0), 255, ::testing::Le(6)));
}

TEST_F(LayerFiles, IsNeverReplaced) {
  save("in/a.png", scene({20, 20}));
  save("in/logo.png", scene({5, 5}));
  const std::string before = file_text("in/logo.png");
  EXPECT_THAT(shell("texel convert in --in-place --overlay in/logo.png --invert"),
              exits(1, "which the operations read", "1 converted"));
  EXPECT_EQ(file_text("in/logo.png"), before);
}

TEST_F(TrimmedFiles, NamesAndDryRunsHaveTheMeasuredSize) {
  save("a.png", white_with_black({60, 40}, {7, 5, 30, 10}));
  const std::string command =
      "texel convert a.png -o out/ --trim 10 --widths 15,60 --name '{width}x{height}.png'";
  EXPECT_THAT(shell(command + " --dry-run").out, ::testing::HasSubstr("15x5.png"));
  EXPECT_FALSE(std::filesystem::exists("out"));
  EXPECT_THAT(shell(command), succeeds());
  EXPECT_EQ(size_in("out/60x20.png"), (Size{60, 20}));
}

TEST_F(TrimmedFiles, OneWithNoBorderStaysAsItIs) {
  save("a.jpg", scene({60, 40}));
  EXPECT_EQ(shell("texel convert a.jpg --in-place --trim 0 --json").json_lines().at(0)["status"],
            "unchanged");
}

void save_moving_black(const std::string& path) {
  Bytes bytes;
  Encoder encoder(Sink::to_bytes(bytes), FileFormat::png, {}, {.frames = 3});
  for (const Rect black : {Rect{5, 6, 2, 2}, {}, {20, 10, 3, 3}}) {
    const Image frame = white_with_black({40, 30}, black);
    encoder.begin({.shape = frame.shape(), .delay_ms = 100});
    encoder.write(frame.view());
  }
  encoder.finish();
  write_file(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

TEST_F(TrimmedFiles, AnAnimationKeepsWhatAnyFrameHas) {
  save_moving_black("a.png");
  EXPECT_THAT(shell("texel convert a.png -o b.png --trim 0"), succeeds());
  EXPECT_EQ(size_in("b.png"), (Size{18, 7}));
}

TEST_F(TrimmedFiles, AnAnimationIsCroppedAtOnePlaceWhereverItsDetailMoves) {
  save_moving_black("a.png");
  EXPECT_THAT(shell("texel convert a.png -o auto.png --crop 10x10 --gravity auto && "
                    "texel convert a.png -o centre.png --crop 10x10 --gravity centre && "
                    "cmp auto.png centre.png"),
              succeeds());
}

TEST_F(TrimmedFiles, AHugeOneIsMeasuredWithinTheMemoryLimit) {
  save_black("a.ppm", {9000, 8000});
  EXPECT_THAT(shell("texel convert a.ppm -o b.png --trim 0 --resize 90 --memory 60M"), succeeds());
  EXPECT_EQ(size_in("b.png"), (Size{90, 80}));
}

} // namespace
} // namespace texel::test
