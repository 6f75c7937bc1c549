// The manual's commands for scans and colour looks.

#include "cli/forged.hpp"

namespace texel::test {
namespace {

using testing::AnyOf;
using testing::Each;

using ScanJobs = InScratchFolder;

bool is_ink(int x, int y) { return x % 20 < 4 && y % 30 < 18; }

TEST_F(ScanJobs, ABoxOfScansBecomesGroup4) {
  const Size size{120, 90};
  save("scans/faint.png", painted({size}, [](int x, int y, int channel) {
         return (is_ink(x, y) ? 150 : 215) + (x * 7 + y * 3 + channel) % 20;
       }));
  ASSERT_THAT(shell(manual_command("scans.md", "otsu")), succeeds());
  EXPECT_EQ(samples_in("archive/faint.tif"),
            samples_of(painted({size, {1}}, [](int x, int y, int /*channel*/) {
              return is_ink(x, y) ? 0 : 255;
            })));
  EXPECT_EQ(tags_in("archive/faint.tif")["IFD0:Compression"], 4);
}

TEST_F(ScanJobs, APageInShadowKeepsOnlyItsInk) {
  // The paper on the left is darker than the ink on the right.
  save("page.jpg",
       painted({{1000, 1400}},
               [](int x, int y, int /*channel*/) { return 70 + x / 6 - (is_ink(x, y) ? 50 : 0); }),
       {.quality = 95});
  ASSERT_THAT(shell(manual_command("scans.md", "--perspective")), succeeds());
  ASSERT_EQ(size_in("page.png"), (Size{1240, 1754}));
  const std::vector<int> samples = samples_in("page.png");
  EXPECT_THAT(samples, Each(AnyOf(0, 255)));
  for (const int left : {0, 620}) {
    const auto is_dark_here = [&](std::size_t at) {
      return at % 1240 / 620 * 620 == std::size_t(left) && samples[at] == 0;
    };
    const double dark = std::ranges::count_if(std::views::iota(0UZ, samples.size()), is_dark_here);
    EXPECT_NEAR(2 * dark / samples.size(), 4.0 / 20 * 18 / 30, 0.025) << left;
  }
}

TEST_F(ScanJobs, AFadedPrintGetsItsRangeBack) {
  save("prints/a.png", painted({{200, 120}}, [](int x, int y, int /*channel*/) {
         return x + y == 0 ? 0 : 100 + (x + y) % 40;
       }));
  ASSERT_THAT(shell(manual_command("scans.md", "--clahe")), succeeds());
  const std::vector<int> samples = samples_in("restored/a.png");
  EXPECT_GT(std::ranges::count_if(samples, [](int level) { return level < 20; }), 1000);
  EXPECT_GT(std::ranges::count_if(samples, [](int level) { return level > 235; }), 1000);
}

TEST_F(ScanJobs, ALookWarmsTheLightsAndAWrongOneWritesNothing) {
  save("photos/a.png", tiled({{8, 8}}, {190}));
  write_file("images/look.cube", "LUT_3D_SIZE 2\r\n0 0 0\r\n1 0\r\n");
  const std::string command = manual_command("operations.md", "--lut");
  EXPECT_THAT(shell(command), exits(2, "look.cube", "line 3"));
  EXPECT_THAT(files_below("graded"), testing::IsEmpty());
  write_file("images/look.cube", file_text(TEXEL_MANUAL "/../images/look.cube"));
  ASSERT_THAT(shell(command), succeeds());
  EXPECT_GT(samples_in("graded/a.png")[0], samples_in("graded/a.png")[2] + 40);
}

} // namespace
} // namespace texel::test
