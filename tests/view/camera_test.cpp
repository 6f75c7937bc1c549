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

} // namespace
} // namespace texel::view
