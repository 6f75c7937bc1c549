// Overlays, masks, trims and gravity, on values that can be worked out by hand.

#include "engine/support.hpp"

namespace texel::test {
namespace {

using ::testing::ElementsAre;

TEST(Overlay, IsPorterAndDuffsOver) {
  const Image half_red = flat({1, 1}, {4}, {1, 0, 0, 0.4});
  const auto over = [&](const Image& under, double opacity) {
    return samples_of(
        engine().run(Pipeline().overlay(half_red.view()).opacity(opacity), under.view()).view());
  };
  EXPECT_THAT(over(flat({1, 1}, {3}, {0, 0, 1, 1}), 1), ElementsAre(102, 0, 153));
  EXPECT_THAT(over(flat({1, 1}, {1}, {1, 1, 1, 1}), 0.5), ElementsAre(255, 204, 204));
  // Alpha is 0.4 + 0.6 * 0.2, of which the red has 0.4.
  EXPECT_THAT(over(flat({1, 1}, {4}, {0, 0, 1, 0.2}), 1), ElementsAre(196, 0, 59, 133));
}

TEST(Overlay, LeavesAllElseAsItWas) {
  const Image clear = flat({9, 9}, {4}, {1, 1, 1, 0});
  for (const Format format : {Format{4, Depth::u16}, Format{4, Depth::f32}}) {
    const Image source = noise({70, 30}, format);
    EXPECT_TRUE(
        identical(engine().run(Pipeline().overlay(clear.view()).linear(), source.view()).view(),
                  source.view()));
  }
}

TEST(Overlay, AnEngineLetsGoOfLargeLayersThatItHasSeen) {
  const Image source = flat({4, 4}, {1}, {0, 0, 0, 1});
  std::vector<std::weak_ptr<const Image>> seen;
  for (int frame = 0; frame < 4; ++frame) {
    const Layer layer{std::make_shared<Image>(Shape{{10000, 10000}, {1}})};
    seen.emplace_back(layer.pixels);
    engine().prepare(pipeline_of(op::Overlay{"frame", layer}), source.shape());
  }
  EXPECT_TRUE(seen.front().expired());
  EXPECT_FALSE(seen.back().expired());
}

TEST(Gravity, PlacesAnOverlayAtAMarginFromTheSidesThatItNames) {
  const Image black = flat({100, 50}, {1}, {0, 0, 0, 1});
  const Image white = flat({10, 4}, {1}, {1, 1, 1, 1});
  const auto place = [&](Pipeline settings) {
    return engine().content_bounds(
        engine().run(settings.overlay(white.view()), black.view()).view(), 0);
  };
  EXPECT_EQ(place(parse("--margin 5")), (Rect{45, 23, 10, 4}));
  EXPECT_EQ(place(parse("--margin 5 --gravity north")), (Rect{45, 5, 10, 4}));
  EXPECT_EQ(place(parse("--margin 2% --gravity south-east --overlay-width 20%")),
            (Rect{78, 40, 20, 8}));
  EXPECT_EQ(place(parse("--margin -7 --gravity west")), (Rect{0, 23, 3, 4}));
  EXPECT_EQ(place(parse("--margin 900 --gravity west")), std::nullopt);
}

TEST(Gravity, PlacesOnlyACropThatHasNoOffset) {
  const Image source = noise({20, 10}, {});
  for (const auto& [text, same] : {std::pair{"--crop 4x4", "--crop 4x4+0+0"},
                                   {"--crop 4x4 --gravity south-east", "--crop 4x4+16+6"},
                                   {"--crop 4x4+1+1 --gravity south-east", "--crop 4x4+1+1"},
                                   {"--cover 10x10 --gravity west", "--crop 10x10"}}) {
    EXPECT_TRUE(identical(run(text, source).view(), run(same, source).view())) << text;
  }
}

TEST(Trim, TakesOnlyWhatDiffersByMoreThanTheTolerance) {
  for (const Depth depth : {Depth::u8, Depth::u16}) {
    const Image spot = drawn({40, 20}, {3, depth}, [](int x, int y) {
      return reference::Pixel{0, x == 39 && y == 7 ? 10 / 255.0 : 0, 0, 1};
    });
    EXPECT_EQ(engine().content_bounds(spot.view(), 9.9), (Rect{39, 7, 1, 1}));
    EXPECT_EQ(run("--trim 10", spot).shape().size, (Size{40, 20}));
  }
  const Image hidden = drawn({9, 9}, {4}, [](int x, int y) {
    return reference::Pixel{x / 9.0, 0, 0, x == 4 && y == 5 ? 1.0 : 0.0};
  });
  EXPECT_EQ(engine().content_bounds(hidden.view(), 0), (Rect{4, 5, 1, 1}));
  EXPECT_THAT([] { Pipeline().trim(1).result_shape({{9, 9}}); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("depends on the pixels")));
}

} // namespace
} // namespace texel::test
