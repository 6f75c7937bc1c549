// Results that are known without the reference, and that other tools have got wrong.

#include "engine/support.hpp"

namespace texel::test {
namespace {

using reference::Pixel;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr Format grey{1};
constexpr Format rgba{4};

Pixel level(double value) { return {value, value, value, 1}; }

TEST(KnownValues, NearestTakesThePixelUnderEachCentre) {
  const Image row = drawn({5, 1}, grey, [](int x, int /*y*/) { return level(x / 255.0); });
  EXPECT_THAT(samples_of(run("--resize 3x1! --filter nearest", row).view()), ElementsAre(0, 2, 4));
}

TEST(KnownValues, ShrinkingAveragesInsteadOfAliasing) {
  const Image stripes =
      drawn({96, 96}, grey, [](int x, int /*y*/) { return level(x % 3 == 0 ? 1 : 0); });
  for (const std::string filter : {"lanczos3", "bicubic", "mitchell", "bilinear", "box"}) {
    const Image small = run("--resize 32x32 --filter " + filter, stripes);
    EXPECT_THAT(samples_of(small.view().region({4, 0, 24, 32})), Each(85)) << filter;
  }
}

TEST(KnownValues, ACheckerboardHalvesToMiddleGrey) {
  const Image board = drawn({64, 64}, grey, [](int x, int y) { return level((x + y) % 2); });
  EXPECT_THAT(samples_of(run("--resize 50%", board).view().region({3, 3, 26, 26})), Each(128));
  EXPECT_THAT(samples_of(run("--resize 50% --linear", board).view().region({3, 3, 26, 26})),
              Each(188));
}

TEST(KnownValues, AnImageScaledToItsOwnSizeIsIdentical) {
  const Image source = noise({37, 21}, rgba);
  for (const std::string_view filter : Names<Filter>::names) {
    EXPECT_TRUE(identical(
        run("--resize 37x21 --zoom 1 --linear --filter " + std::string(filter), source).view(),
        source.view()));
  }
}

TEST(KnownValues, TransparentPixelsLendNoColour) {
  const Image pair =
      drawn({2, 1}, rgba, [](int x, int /*y*/) { return x == 0 ? level(1) : Pixel{}; });
  EXPECT_THAT(samples_of(run("--resize 1x1!", pair).view()), ElementsAre(255, 255, 255, 128));
  EXPECT_THAT(samples_of(run("--flatten", flat({1, 1}, rgba, {1, 0, 0, 0})).view()), Each(255));
}

TEST(KnownValues, SixteenBitWhiteStaysWhiteOnEveryLayout) {
  for (const Layout layout : all_values<Layout>()) {
    for (const int width : {63, 64, 65}) {
      const Image white = flat({width, 20}, {1, Depth::u16}, level(1));
      EXPECT_THAT(samples_of<std::uint16_t>(run("--resize 70%", white, {layout}).view()),
                  Each(65535))
          << name_of(layout);
    }
  }
}

TEST(KnownValues, ThousandsOfTapsDoNotDrift) {
  const Image line = flat({30011, 1}, {1, Depth::u16}, level(43210 / 65535.0));
  for (const Schedule schedule : {Schedule::automatic, Schedule::tile, Schedule::pixel}) {
    EXPECT_THAT(samples_of<std::uint16_t>(
                    run("--resize 1x1! --filter box", line, {.schedule = schedule}).view()),
                ElementsAre(43210));
  }
}

TEST(KnownValues, DeepSamplesRoundToTheNearestLevel) {
  const std::array levels = {0, 257, 32896, 65535};
  const Image deep = drawn({4, 1}, {1, Depth::u16},
                           [&](int x, int /*y*/) { return level(levels.at(x) / 65535.0); });
  EXPECT_THAT(samples_of(engine().run(Pipeline().to_depth(Depth::u8), deep.view()).view()),
              ElementsAre(0, 1, 128, 255));
  const Image wild =
      drawn({3, 1}, {1, Depth::f32}, [](int x, int /*y*/) { return level((x - 1) * 1e30); });
  EXPECT_THAT(samples_of(engine().run(Pipeline().to_depth(Depth::u8), wild.view()).view()),
              ElementsAre(0, 0, 255));
}

TEST(KnownValues, QuarterTurnsAndFlipsLoseNothing) {
  const Image source = noise({45, 19}, rgba);
  EXPECT_TRUE(
      identical(run("--rotate 90 --flip h --rotate -270 --flip v --rotate 180", source).view(),
                source.view()));
  const Image row = drawn({2, 1}, grey, [](int x, int /*y*/) { return level(x); });
  EXPECT_THAT(samples_of(run("--rotate 90", row).view()),
              ElementsAre(0, 255)); // Left goes to the top.
}

TEST(KnownValues, RoundingHasNoBias) {
  const Image source = noise({256, 256}, grey);
  for (const char* text :
       {"--resize 50% --filter box", "--resize 200% --filter bilinear", "--blur 2"}) {
    const reference::Picture exact = reference::evaluate(Pipeline::parse(text), source.view());
    const reference::Picture actual(run(text, source).view());
    double bias = 0;
    for (std::size_t i = 0; i < exact.pixels.size(); ++i) {
      bias += 255 * (actual.pixels[i][0] - exact.pixels[i][0]) /
              static_cast<double>(exact.pixels.size());
    }
    EXPECT_NEAR(bias, 0, 0.02) << text;
  }
}

// A network of comparisons that is right for zeros and ones is right for all values, and sorting
// rows and columns leaves only windows whose rows hold ever more ones.
TEST(KnownValues, SmallMediansAreRightForEveryWindow) {
  for (const int side : {3, 5, 7}) {
    std::vector<std::vector<int>> windows = {{}};
    for (int row = 0; row < side; ++row) {
      for (const std::vector<int>& upper : std::exchange(windows, {})) {
        for (int ones = upper.empty() ? 0 : upper.back(); ones <= side; ++ones) {
          windows.emplace_back(upper).push_back(ones);
        }
      }
    }
    const Image source =
        drawn({side * static_cast<int>(windows.size()), side}, grey, [&](int x, int y) {
          // Rows and columns are shuffled, to give the first sorts work too.
          return level((x * 2 + y) % side < windows[x / side][(y * 2 + x / side) % side] ? 1 : 0);
        });
    const Pipeline median = Pipeline().median(side / 2);
    EXPECT_EQ(reference::largest_error(reference::evaluate(median, source.view()),
                                       engine().run(median, source.view()).view()),
              0);
  }
}

TEST(KnownValues, TheLargestRadiiAreExact) {
  for (const char* text : {"--blur 300", "--blur 20 --edge zero", "--box 500", "--dilate 500"}) {
    expect_exact(text, {1, Depth::u16}, {Layout::buffer, Sampling::manual, Schedule::strip},
                 {{70, 40}});
  }
  expect_exact("--median 50 --edge mirror", grey,
               {Layout::buffer, Sampling::manual, Schedule::strip}, {{23, 20}});
}

TEST(KnownValues, AChainIsAtLeastAsExactAsItsSteps) {
  const Image source = noise({90, 70}, {});
  const std::vector<std::string> steps = {"--resize 130%", "--contrast 1.5", "--saturation 0.4",
                                          "--gamma 0.8"};
  std::string chain;
  Image stepwise = Image::copy_of(source.view());
  for (const std::string& step : steps) {
    chain += step + " ";
    stepwise = run(step, stepwise);
  }
  const reference::Picture exact = reference::evaluate(Pipeline::parse(chain), source.view());
  Profile profile;
  const Image fused = engine().run(Pipeline::parse(chain), source.view(), {.profile = &profile});
  EXPECT_LE(reference::largest_error(exact, fused.view()), 0.51);
  EXPECT_GT(reference::largest_error(exact, stepwise.view()), 0.51);
  EXPECT_THAT(profile.commands,
              ::testing::Contains(::testing::Field(
                  &Command::label, ::testing::StartsWith("resize+contrast+saturation+gamma"))));
}

} // namespace
} // namespace texel::test
