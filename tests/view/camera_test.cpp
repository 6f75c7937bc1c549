#include "view/camera.hpp"

#include <gtest/gtest.h>

#include <random>

namespace texel::view {
namespace {

TEST(Camera, StartsWithTheWholeImageCentred) {
  const std::vector<Piece> pieces = Camera({4000, 3000}, {1280, 720}).pieces(Edge::zero);
  ASSERT_EQ(pieces.size(), 1U);
  EXPECT_EQ(pieces[0].target, (Rect{160, 0, 960, 720}));
  EXPECT_DOUBLE_EQ(pieces[0].source.width, 4000);
  EXPECT_DOUBLE_EQ(pieces[0].source.height, 3000);
}

TEST(Camera, ZoomKeepsThePointUnderThePointer) {
  Camera camera({4000, 3000}, {1280, 720});
  const Position pointer{300, 500};
  const Position before = camera.in_image(pointer);
  for (const double factor : {3.0, 1e6, 0.01}) {
    camera.zoom(factor, pointer);
    EXPECT_NEAR(camera.in_image(pointer).x, before.x, 1e-6);
    EXPECT_NEAR(camera.in_image(pointer).y, before.y, 1e-6);
    EXPECT_LE(camera.scale(), Camera::largest_scale);
  }
}

TEST(Camera, ResizeRefitsOnlyAnUntouchedView) {
  Camera camera({400, 200}, {200, 200});
  camera.resize({800, 800});
  EXPECT_DOUBLE_EQ(camera.scale(), 2);
  camera.zoom(4, {100, 300});
  const Position middle = camera.in_image(camera.centre());
  camera.resize({300, 500});
  EXPECT_DOUBLE_EQ(camera.scale(), 8);
  EXPECT_DOUBLE_EQ(camera.in_image(camera.centre()).x, middle.x);
}

TEST(Camera, PiecesStayInsideTheImageAndTheFrameWhateverTheUserDoes) {
  constexpr Size frame{320, 200};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-1, 1);
  for (const Size image : {Size{1, 1}, {1, 9000}, {largest_side, 2}, {17, 31}, {4000, 3000}}) {
    Camera camera(image, frame);
    for (int move = 0; move < 200; ++move) {
      camera.zoom(std::pow(20, any(random)), {160 + 160 * any(random), 100 + 100 * any(random)});
      camera.pan(400 * any(random), 400 * any(random));
      for (const Edge edge : all_values<Edge>()) {
        std::int64_t covered = 0;
        for (const Piece& piece : camera.pieces(edge)) {
          const Rect target = piece.target;
          ASSERT_TRUE(target.x >= 0 && target.right() <= frame.width);
          ASSERT_TRUE(target.y >= 0 && target.bottom() <= frame.height);
          const Pipeline steps =
              Pipeline().filter(Filter::nearest).resample(piece.source, target.size());
          ASSERT_NO_THROW(steps.result_shape({image, {}}));
          covered += target.size().pixels();
        }
        ASSERT_GE(covered, edge == Edge::clamp ? frame.pixels() : 1);
        ASSERT_LE(covered, frame.pixels());
      }
    }
  }
}

TEST(Camera, CellsHoldThePixelsThatArePointedAt) {
  std::mt19937 random(2);
  for (int i = 0; i < 300; ++i) {
    const auto up_to = [&random](int most) { return static_cast<int>(random() % most) + 1; };
    const Size frame{up_to(200), up_to(200)};
    Camera camera({up_to(50), up_to(5000)}, frame);
    camera.zoom((1 + up_to(900) / 10.0) / camera.scale(), camera.centre());
    camera.pan(up_to(4000) - 2000.3, up_to(4000) - 2000.6);
    const Point place{up_to(frame.width) - 1, up_to(frame.height) - 1};
    const auto holds = [](Rect area, Point point) {
      return point.x >= area.x && point.x < area.right() && point.y >= area.y &&
             point.y < area.bottom();
    };
    const std::optional<Point> pixel = camera.pixel_at({1.0 * place.x, 1.0 * place.y});
    const std::vector<Piece> drawn = camera.pieces(Edge::zero);
    ASSERT_EQ(pixel.has_value(), !drawn.empty() && holds(drawn[0].target, place)) << i;
    if (pixel) {
      EXPECT_TRUE(holds(camera.cell_of(*pixel), place)) << i;
      EXPECT_TRUE(holds(camera.pixels_in_sight(), *pixel)) << i;
    }
  }
}

} // namespace
} // namespace texel::view
