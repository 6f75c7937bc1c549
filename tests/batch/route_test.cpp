#include "batch/route.hpp"
#include "scratch_folder.hpp"

#include <texel/engine.hpp>

#include <random>

namespace texel::test {
namespace {

using batch::Route;

Route photo_route(std::string_view operations, const batch::Recipe& recipe = {}) {
  return {Pipeline::parse(operations),
          Frame{{{4000, 3000}}},
          {FileFormat::jpeg, recipe.encoding},
          recipe};
}

TEST(Route, LeavesTheFilterRoomAfterAReducedDecode) {
  EXPECT_EQ(photo_route("--resize 1280").allowed_reduction(), 2);
  EXPECT_EQ(photo_route("--resize 1400").allowed_reduction(), 1);
  EXPECT_EQ(photo_route("--resize 100x3000!").allowed_reduction(), 1);
  EXPECT_EQ(photo_route("--cover 200x200 --gray").allowed_reduction(), 8);
  EXPECT_EQ(photo_route("--cover 200x200 --sharpen 1").allowed_reduction(), 4);
}

TEST(Route, LeavesMoreRoomWhereThereIsMoreDetail) {
  const auto reduction = [](double detail) {
    const Frame frame{.shape = {{4000, 3000}}, .detail = detail};
    return Route(Pipeline().resize("256"), frame, {FileFormat::jpeg}, {}).allowed_reduction();
  };
  EXPECT_EQ(reduction(1), 8);
  EXPECT_EQ(reduction(2), 4);
  EXPECT_EQ(reduction(9), 2);
}

TEST(Route, LeavesMoreRoomInASmallImage) {
  const auto reduction = [](Size size, const char* geometry) {
    return Route(Pipeline().resize(geometry), Frame{{size}}, {FileFormat::png}, {})
        .allowed_reduction();
  };
  EXPECT_EQ(reduction({1800, 1200}, "32%"), 1);
  EXPECT_EQ(reduction({1800, 1200}, "23%"), 2);
  EXPECT_EQ(reduction({1800, 1200}, "3%"), 8);
  EXPECT_EQ(reduction({1800, 240}, "3%"), 2);
}

TEST(Route, LeavesMoreRoomForChromaThatStaysCoarse) {
  const Frame camera{.shape = {{4000, 3000}}, .reduced_chroma_step = 2};
  const Pipeline thumbnail = Pipeline().resize("256");
  EXPECT_EQ(Route(thumbnail, camera, {FileFormat::png}, {}).allowed_reduction(), 4);
  EXPECT_EQ(Route(thumbnail, camera, {FileFormat::jpeg}, {}).allowed_reduction(), 8);
}

TEST(Route, LeavesMoreRoomForAFinerJpeg) {
  const auto route = [](int quality) {
    batch::Recipe recipe;
    recipe.encoding.quality = quality;
    return photo_route("--resize 256", recipe);
  };
  EXPECT_EQ(route(85).allowed_reduction(), 8);
  EXPECT_EQ(route(95).allowed_reduction(), 4);
  EXPECT_EQ(route(96).allowed_reduction(), 1);
  EXPECT_FALSE(route(96).suits_planes());
}

TEST(Route, TakesNoShortcutThatWouldShow) {
  for (const char* text : {"--resize 100 --linear", "--resize 100 --filter nearest",
                           "--resize 100 --threshold 128", "--blur 1 --resize 100", "--zoom 2"}) {
    EXPECT_EQ(photo_route(text).allowed_reduction(), 1) << text;
    EXPECT_FALSE(photo_route(text).suits_planes()) << text;
  }
  EXPECT_TRUE(photo_route("--resize 100").suits_planes());
  EXPECT_FALSE(photo_route("--resize 12").suits_planes());
  EXPECT_FALSE(photo_route("--resize 100", {.exact = true}).suits_planes());
  EXPECT_EQ(photo_route("--resize 100", {.exact = true}).allowed_reduction(), 1);
}

TEST(Route, ShrinkingBeforeTurningChangesNothing) {
  const Engine engine;
  std::mt19937 random(5);
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int round = 0; round < 64; ++round) {
    Image source({{between(40, 70), between(40, 70)}, {.channels = 1}});
    std::generate_n(source.view().data, source.shape().bytes(),
                    [&] { return static_cast<std::byte>(random()); });
    const Frame frame{source.shape(), 1 + round % 8};
    const Window window{between(0, 19) / 2.0, between(0, 19) / 2.0, 30, 28.5};
    const Pipeline asked = Pipeline().resample(window, {between(1, 25), between(1, 25)});

    const Image expected =
        engine.run(Pipeline().orient(frame.orientation).then(asked), source.view());
    const Image actual =
        engine.run(Route(asked, frame, {FileFormat::png}, {}).pipeline(1), source.view());
    ASSERT_EQ(actual.shape(), expected.shape());
    ASSERT_LE(engine.difference(actual.view(), expected.view()).largest_error, 1) << round;
  }
}

} // namespace
} // namespace texel::test
