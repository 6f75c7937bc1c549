#include "codec/codec.hpp"
#include "plan/choice.hpp"
#include "samples/paint.hpp"
#include "scratch_folder.hpp"
#include "view/font.hpp"
#include "view/inspection.hpp"
#include "view/viewer.hpp"

#include <cstring>

namespace texel::view {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Engine& viewing_engine() {
  static const Engine engine;
  return engine;
}

/// Red is 10 x + 10 and green is 10 y + 10.
Image numbered_pixels(Size size) {
  return samples::paint(
      size, 3, [](double x, double y) { return Colour{(10 * x + 5) / 255, (10 * y + 5) / 255}; });
}

std::vector<int> reds_of_row(View frame, int y) {
  std::vector<int> reds(frame.shape.size.width);
  for (std::size_t x = 0; x < reds.size(); ++x) {
    reds[x] = std::to_integer<int>(frame.row(y)[3 * x]);
  }
  return reds;
}

TEST(Renderer, DrawsEachEdgeModeAroundTheImage) {
  Renderer renderer(viewing_engine(), numbered_pixels({3, 2}), Pipeline().background({}));
  const auto row = [&](std::optional<Edge> edge) {
    return reds_of_row(renderer.render(Camera({3, 2}, {11, 2}), {Filter::nearest, edge}), 1);
  };
  EXPECT_THAT(row({}), ElementsAre(0, 0, 0, 0, 10, 20, 30, 0, 0, 0, 0));
  EXPECT_THAT(row(Edge::clamp), ElementsAre(10, 10, 10, 10, 10, 20, 30, 30, 30, 30, 30));
  EXPECT_THAT(row(Edge::repeat), ElementsAre(30, 10, 20, 30, 10, 20, 30, 10, 20, 30, 10));
  EXPECT_THAT(row(Edge::mirror), ElementsAre(30, 30, 20, 10, 10, 20, 30, 30, 20, 10, 10));
}

TEST(Renderer, GivesTheEdgeModeToTheOperations) {
  Renderer renderer(viewing_engine(), numbered_pixels({3, 3}), Pipeline().erode(1));
  const Camera camera({3, 3}, {3, 3});
  EXPECT_THAT(reds_of_row(renderer.render(camera, {}), 1), ElementsAre(10, 10, 20));
  EXPECT_THAT(reds_of_row(renderer.render(camera, {.edge = Edge::repeat}), 1),
              ElementsAre(10, 10, 10));
}

TEST(Renderer, ShowsDeepTransparentGreyOnTheBackground) {
  Image source({{2, 1}, {2, Depth::u16}});
  const std::array<std::uint16_t, 4> samples = {257 * 100, 65535, 65535, 0};
  std::memcpy(source.view().data, samples.data(), sizeof samples);
  Renderer renderer(viewing_engine(), std::move(source), Pipeline().background({0.2, 0, 1}));
  EXPECT_THAT(reds_of_row(renderer.render(Camera({2, 1}, {2, 1}), {}), 0), ElementsAre(100, 51));
}

TEST(Renderer, UploadsNothingForAFrame) {
  Renderer renderer(viewing_engine(), numbered_pixels({20, 20}), {});
  Profile profile;
  renderer.render(Camera({20, 20}, {20, 20}), {}, &profile);
  EXPECT_THAT(profile.commands, Contains(testing::Field(&Command::stage, Stage::kernel)));
  EXPECT_THAT(profile.commands, Each(testing::Field(&Command::stage, testing::Ne(Stage::upload))));
}

class ViewerTest : public test::InScratchFolder {
protected:
  std::string after_key(int pressed) {
    viewer.handle({.key = pressed});
    viewer.draw();
    return viewer.status().back();
  }

  Renderer renderer{viewing_engine(), numbered_pixels({4, 4}), {}};
  Viewer viewer{renderer, {8, 8}, {Look{Filter::nearest}}, "views/a"};
};

TEST_F(ViewerTest, SavesWithoutTheOverlayAndReplacesNothing) {
  test::write_file("views/a-1.png", "precious");
  std::filesystem::create_symlink("nowhere", "views/a-2.png");
  EXPECT_EQ(after_key('s'), "Saved views/a-3.png");
  EXPECT_EQ(test::file_text("views/a-1.png"), "precious");
  EXPECT_THAT(reds_of_row(load_image("views/a-3.png").image.view(), 0),
              ElementsAre(10, 10, 20, 20, 30, 30, 40, 40));
}

TEST_F(ViewerTest, GoesOnWhenItCannotSave) {
  test::write_file("views", "a file where the folder should be");
  EXPECT_THAT(after_key('s'), HasSubstr("Not saved: views/a-1.png"));
}

TEST_F(ViewerTest, NamesTheVariantThatRanAndSkipsOneThatCannot) {
  const std::string schedule = runs_strips(find_device()) ? "pixel" : "tile";
  EXPECT_THAT(after_key('l'), HasSubstr("image/manual/" + schedule));
  after_key('m');
  EXPECT_THAT(after_key('m'), HasSubstr("image/sampler/" + schedule));
  after_key('l');
  after_key('l');
  EXPECT_THAT(after_key('l'), HasSubstr("a sampler reads only image objects"));
  EXPECT_EQ(viewer.look().variant.layout, Layout::automatic);
}

TEST_F(ViewerTest, KeysCycleAndQuit) {
  EXPECT_TRUE(viewer.handle({.key = 'f'}));
  EXPECT_EQ(viewer.look().filter, Filter::lanczos3);
  viewer.handle({.key = '1'});
  EXPECT_DOUBLE_EQ(viewer.camera().scale(), 1);
  for (const Edge edge : all_values<Edge>()) {
    viewer.handle({.key = 'e'});
    EXPECT_EQ(viewer.look().edge, edge);
  }
  viewer.handle({.key = 'e'});
  EXPECT_FALSE(viewer.look().edge);
  EXPECT_FALSE(viewer.handle({.key = key::escape}));
}

TEST(Inspection, GivesValuesAtTheImagesOwnDepth) {
  Image deep({{2, 1}, {2, Depth::u16}});
  const std::array<std::uint16_t, 4> levels = {1, 2, 65535, 300};
  std::memcpy(deep.view().data, levels.data(), sizeof levels);
  EXPECT_EQ(describe_pixel(deep.view(), {1, 0}), "x 1  y 0   grey 65535  A 300");

  Image floats({{1, 1}, {3, Depth::f32}});
  const std::array values = {-0.25F, 1.0F / 3, 12.0F};
  std::memcpy(floats.view().data, values.data(), sizeof values);
  EXPECT_EQ(describe_pixel(floats.view(), {0, 0}), "x 0  y 0   R -0.25  G 0.3333  B 12");
}

TEST(Inspection, DrawsLinesAndThenValuesAsTheZoomGrows) {
  const Image image = numbered_pixels({3, 1});
  const auto marked_columns = [&](int scale) {
    Image frame = samples::paint({3 * scale, scale}, 3, [](double, double) { return Colour{}; });
    draw_grid(frame.view(), Camera({3, 1}, frame.shape().size), image.view(), {});
    std::set<int> columns;
    for (int y = 0; y < scale; ++y) {
      for (int x = 0; const int red : reds_of_row(frame.view(), y)) {
        if (red > 0) {
          columns.insert(x);
        }
        ++x;
      }
    }
    return columns;
  };
  EXPECT_THAT(marked_columns(7), testing::IsEmpty());
  EXPECT_THAT(marked_columns(8), ElementsAre(8, 16));
  EXPECT_THAT(marked_columns(60), testing::IsSupersetOf({27, 60, 87, 120, 147}));
}

TEST(Font, CountsLettersAndStaysInsideItsTarget) {
  EXPECT_EQ(text_width("été", 20), text_width("ete", 20));
  Image frame = samples::paint({30, 30}, 3, [](double, double) { return Colour{}; });
  draw_text(frame.view().region({10, 10, 10, 10}), -12, -15, "█████\xff", 40, {255, 0, 0});
  for (int y = 0; y < 30; ++y) {
    const auto lit =
        std::ranges::count_if(reds_of_row(frame.view(), y), [](int red) { return red > 0; });
    EXPECT_EQ(lit, y >= 10 && y < 20 ? 10 : 0) << y;
  }
}

TEST(Looks, TakeNamesInAnyOrder) {
  const Look buffer{Filter::box, {}, {Layout::buffer, Sampling::manual, Schedule::tile}};
  EXPECT_EQ(changed_look(buffer, "Bicubic/sampler/image"),
            (Look{Filter::bicubic, {}, {Layout::image, Sampling::sampler, Schedule::tile}}));
  EXPECT_EQ(to_string(changed_look(buffer, "planar/manual/auto").variant), "planar/manual/auto");
  EXPECT_THAT([&] { changed_look(buffer, "image/smapler"); },
              test::throws_naming<UsageError>("smapler"));
}

using SplitView = test::InScratchFolder;

TEST_F(SplitView, ShowsOnePlaceInTwoWays) {
  Renderer renderer(viewing_engine(), numbered_pixels({2, 1}), {});
  Viewer viewer(renderer, {12, 2}, {Look{Filter::nearest}, Look{Filter::bilinear}}, "both");
  viewer.handle({.key = 's'});
  EXPECT_THAT(reds_of_row(load_image("both-1.png").image.view(), 0),
              ElementsAre(10, 10, 20, 20, 0, 0, 0, 0, 10, 12, 18, 20));

  viewer.handle({Input::Kind::hover, 0, {10, 1}});
  viewer.draw();
  EXPECT_EQ(viewer.readout(),
            "x 1  y 0   R 20  G 10  B 0\t50% of pixels differ, by up to 2 of 255");

  viewer.handle({.key = 'x'});
  EXPECT_EQ(viewer.look().filter, Filter::nearest);
  viewer.handle({Input::Kind::press, 0, {10, 1}});
  viewer.handle({.key = 'v'});
  EXPECT_EQ(viewer.look().filter, Filter::bilinear);
  EXPECT_EQ(viewer.camera().frame(), (Size{12, 2}));
  viewer.handle({Input::Kind::hover, 0, {0, 0}});
  viewer.draw();
  EXPECT_EQ(viewer.readout(), "");
}

} // namespace
} // namespace texel::view
