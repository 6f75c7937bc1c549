// Pixel and memory limits, and images too large to hold.

#include "cli/program.hpp"
#include "cli/samples.hpp"

namespace texel::test {
namespace {

using Limits = InScratchFolder;

TEST_F(Limits, AHeaderPastThePixelLimitIsRefused) {
  save_black("huge.ppm", {40000, 40000});
  EXPECT_THAT(shell("texel convert huge.ppm -o out --resize 100"),
              exits(1, "huge.ppm", "1073741824", "--max-pixels"));
  EXPECT_THAT(shell("texel convert huge.ppm -o out --dry-run --max-pixels 2G"), succeeds());
  EXPECT_THAT(shell("texel info huge.ppm"), exits(1, "--max-pixels"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Limits, SoIsAResultPastIt) {
  save("a.png", scene({10, 10}));
  EXPECT_THAT(shell("texel convert a.png -o out --resize 100000"), exits(1, "--max-pixels"));
  EXPECT_THAT(shell("texel convert a.png -o out --resize 100000 --resize 10"),
              exits(1, "10000000000", "--max-pixels"));
  EXPECT_THAT(shell("texel convert a.png -o out --overlay a.png --overlay-width 1e7"),
              exits(1, "--max-pixels"));
  EXPECT_THAT(shell("texel convert a.png -o out --max-pixels 99"), exits(1, "--max-pixels"));
  EXPECT_THAT(shell("texel convert a.png -o out --max-pixels 100"), succeeds());
}

TEST_F(Limits, WhatCannotStreamIsCountedAgainstTheMemoryLimit) {
  save_black("in/large.ppm", {20000, 20000});
  save_black("in/small.ppm", {20, 20});
  EXPECT_THAT(shell("texel convert in -o out --rotate 90 --memory 200M"),
              exits(1, "in/large.ppm", "200.0 MiB", "--memory", "1 converted"));
}

TEST_F(Limits, EveryCommandKeepsToTheMemoryLimit) {
  write_file("canvas.gif",
             {"GIF89a\x30\x75\x30\x75\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;", 35});
  for (const std::string command :
       {"info", "convert -o a.png", "diff canvas.gif", "view --benchmark"}) {
    EXPECT_THAT(shell("texel " + command + " canvas.gif --memory 1G"), exits(1, "--memory"))
        << command;
  }
}

TEST_F(Limits, AnAnimationsMemoryDoesNotGrowWithItsFrames) {
  save("a.gif", scene({64, 48}));
  std::string gif = file_text("a.gif");
  for (int frame = 1; frame < 6500; ++frame) {
    gif.insert(gif.size() - 1, ",\0\0\0\0\1\0\1\0\0\2\2D\1\0", 15);
  }
  write_file("a.gif", gif);
  EXPECT_THAT(shell("texel convert a.gif -o a.webp --memory 8M"), succeeds());
}

TEST_F(Limits, RowsStreamToTheSamePixelsWhenTheImageDoesNotFit) {
  save("band.ppm", scene({2000, 125}));
  ASSERT_THAT(shell("echo P6 2000 12000 255 >tall.ppm; for i in $(seq 96); do "
                    "tail -c 750000 band.ppm; done >>tall.ppm"),
              succeeds());
  // The limit is less than the image alone.
  for (const std::string operation : {"--widths 90,700", "--blur 3"}) {
    EXPECT_THAT(shell("texel convert tall.ppm -o streamed --memory 64M " + operation +
                      " && texel convert tall.ppm -o whole --memory 1G " + operation),
                succeeds());
  }
  EXPECT_EQ(files_below("streamed").size(), 3U);
  EXPECT_THAT(shell("diff -r streamed whole"), succeeds());
}

} // namespace
} // namespace texel::test
