// Settings that decide what a frame keeps.

#include "engine/support.hpp"

namespace texel::test {
namespace {

TEST(NoEnlarge, OnlyEverShrinks) {
  const auto size_after = [](const std::string& text) {
    return to_string(parse(text + " --no-enlarge").result_shape({{300, 200}}).size);
  };
  EXPECT_EQ(size_after("--resize 900"), "300x200");
  EXPECT_EQ(size_after("--resize 150"), "150x100");
  EXPECT_EQ(size_after("--resize 400x100!"), "300x100");
  EXPECT_EQ(size_after("--cover 400x100"), "300x100");
  EXPECT_EQ(size_after("--cover 100x100"), "100x100");
  const Image source = noise({30, 20}, {});
  EXPECT_TRUE(identical(run("--pad 50x60 --no-enlarge", source).view().region({10, 20, 30, 20}),
                        source.view()));
}

TEST(AutomaticGravity, CentresASubjectWhereverItIs) {
  std::mt19937 random(3);
  const reference::Picture pattern(noise({40, 40}, {}).view());
  for (int round = 0; round < 20; ++round) {
    const bool is_tall = round % 2 == 0;
    const int start = 30 + static_cast<int>(random() % 300);
    const Image source = drawn(is_tall ? Size{100, 400} : Size{400, 100}, {}, [&](int x, int y) {
      const int along = (is_tall ? y : x) - start;
      const int across = (is_tall ? x : y) - 30;
      return std::min(along, across) >= 0 && std::max(along, across) < 40
                 ? pattern.at(along, across)
                 : reference::Pixel{1, 1, 1, 1};
    });
    const Rect kept = engine()
                          .content_bounds(run("--cover 50x50 --gravity auto", source).view(), 40)
                          .value_or(Rect{});
    EXPECT_NEAR(kept.x + kept.width / 2.0, 25, 2) << start;
    EXPECT_NEAR(kept.y + kept.height / 2.0, 25, 2) << start;
    EXPECT_GE(std::min(kept.width, kept.height), 20) << start;
  }
}

TEST(AutomaticGravity, KeepsTheCentreOfAnEvenImage) {
  const Image ramp =
      drawn({201, 20}, {}, [](int x, int /*y*/) { return reference::Pixel{x / 255.0, 0, 0, 1}; });
  EXPECT_TRUE(identical(run("--crop 20x20 --gravity auto", ramp).view(),
                        ramp.view().region({90, 0, 20, 20})));
}

} // namespace
} // namespace texel::test
