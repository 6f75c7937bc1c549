// What the operations for scans do to pages, as opposed to noise.

#include "engine/support.hpp"

namespace texel::test {
namespace {

TEST(Scans, AnEvenAreaIsAllOneColourUnderAnAdaptiveThreshold) {
  for (const Schedule schedule : {Schedule::automatic, Schedule::pixel}) {
    for (int level = 1; level < 256; level += 9) {
      const Image page = flat({37, 9}, {1}, {level / 255.0, 0, 0, 1});
      for (const int radius : {3, 20, 150}) {
        const auto samples = [&](int offset) {
          return samples_of(run(fmt::format("--adaptive-threshold {},{}", radius, offset), page,
                                {.schedule = schedule})
                                .view());
        };
        ASSERT_THAT(samples(0), ::testing::Each(0)) << level << " " << radius;
        ASSERT_THAT(samples(1), ::testing::Each(255)) << level << " " << radius;
      }
    }
  }
}

TEST(Scans, SpecksDoNotHoldBackAutoLevels) {
  const Image page = drawn({100, 1}, {1}, [](int x, int /*y*/) {
    return reference::Pixel{x == 0 ? 0 : x == 99 ? 1 : (x < 50 ? 100 : 150) / 255.0, 0, 0, 1};
  });
  const auto samples = samples_of(run("--auto-levels 1%", page).view());
  EXPECT_EQ(std::ranges::count(samples, 0), 50);
  EXPECT_EQ(std::ranges::count(samples, 255), 50);
  EXPECT_TRUE(identical(run("--auto-levels 0.9", page).view(), page.view()));
}

TEST(Scans, CornersInTheirOwnPlacesOrTurnedMovePixelsWhole) {
  const Image page = noise({50, 50}, {});
  EXPECT_TRUE(identical(run("--perspective 0,0,50,0,50,50,0,50", page).view(), page.view()));
  EXPECT_TRUE(identical(run("--perspective 0,50,0,0,50,0,50,50", page).view(),
                        run("--rotate 90", page).view()));
}

TEST(Scans, AnyConvexShapeIsStraightenedExactly) {
  std::mt19937 random(8);
  const Image page = noise({300, 40}, {1, Depth::u16});
  for (int round = 0; round < 40; ++round) {
    std::array<double, 8> corners = {0, 0, 300, 0, 300, 40, 0, 40};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      corners.at(i) += (random() / 0x1p32 - 0.5) * (i % 2 == 0 ? 30 : 4);
    }
    const Pipeline pipeline = Pipeline().perspective(corners);
    EXPECT_LE(reference::largest_error(reference::evaluate(pipeline, page.view()),
                                       engine().run(pipeline, page.view()).view()),
              reference::error_bound(Depth::u16, {}))
        << to_string(pipeline);
  }
}

TEST(Scans, CornersThatMakeNoRectangleAreRefused) {
  for (const char* corners :
       {"0,0,9,0,0,9,9,9", "0,0,9,0,2,2,0,9", "0,0,4,0,9,0,0,9", "1,1,1,1,1,1,1,1"}) {
    EXPECT_THAT([&] { Pipeline().add("perspective", corners); },
                throws_naming<UsageError>("convex"));
  }
  EXPECT_THAT([] { Pipeline().add("perspective", "0,0,9,0,9,9"); },
              throws_naming<UsageError>("four corners"));
  EXPECT_THAT([] { parse("--perspective 0,0,9000,0,9000,9,0,9").result_shape({{9, 9}}); },
              throws_naming<Error>("100 times"));
}

} // namespace
} // namespace texel::test
