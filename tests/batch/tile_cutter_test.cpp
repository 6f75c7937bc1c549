#include "batch/tile_cutter.hpp"

#include <gmock/gmock.h>

#include <mutex>
#include <random>

namespace texel::test {
namespace {

int level_at(View image, int x, int y) {
  const auto [width, height] = image.shape.size;
  return std::to_integer<int>(image.row(std::min(y, height - 1))[std::min(x, width - 1)]);
}

/// Puts each level together from its tiles, whose overlaps must agree.
std::vector<Image> levels_of(View image, const Tiling& tiling, const batch::Context& context,
                             std::mt19937& random) {
  std::vector<Image> levels;
  std::vector<std::size_t> stored(tiling.levels.size());
  std::vector<std::vector<bool>> is_known;
  for (const Size size : tiling.levels) {
    levels.emplace_back(Shape{size, {1}});
    is_known.emplace_back(size.pixels());
  }
  std::mutex mutex;
  const auto code = [&](const batch::Tile& tile) {
    const std::lock_guard lock(mutex);
    const Rect area = tiling.tile(tile.level, tile.column, tile.row);
    EXPECT_EQ(tile.pixels.shape.size, area.size());
    for (int i = 0; i < area.size().pixels(); ++i) {
      const int x = area.x + i % area.width;
      const int y = area.y + i / area.width;
      const std::byte given = tile.pixels.row(y - area.y)[x - area.x];
      auto known = is_known[tile.level][y * tiling.levels[tile.level].width + x];
      std::byte& held = levels[tile.level].view().row(y)[x];
      EXPECT_TRUE(!known || held == given);
      held = given;
      known = true;
    }
    return Bytes(tile.row * tiling.grid(tile.level).width + tile.column);
  };
  // A tile's length is its place in its level.
  const auto store = [&](int level, ByteSpan coded) { EXPECT_EQ(coded.size(), stored[level]++); };
  batch::TileCutter cutter(tiling, {.shape = image.shape}, context, code, store);
  for (int y = 0, rows = 0; y < image.shape.size.height; y += rows) {
    rows = std::min<int>(1 + random() % 30, image.shape.size.height - y);
    cutter.write(image.rows(y, rows));
  }
  EXPECT_THAT(is_known, testing::Each(testing::Each(true)));
  return levels;
}

TEST(TileCutter, EachLevelIsTheMeanOfFourPixelsOfTheOneBefore) {
  const batch::Request request;
  batch::SharedEngine engine([] { return find_device(); });
  batch::MemoryBudget memory(1 << 30);
  std::mt19937 random(16);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 40; ++trial) {
    Image image({{up_to(trial % 5 == 0 ? 3 : 70), up_to(trial % 7 == 0 ? 3 : 70)}, {1}});
    std::ranges::generate_n(image.view().data, image.shape().bytes(),
                            [&] { return static_cast<std::byte>(random()); });
    const Size size = image.shape().size;
    const int side = up_to(20);
    const Tiling tiling = trial % 3 == 0 ? Tiling::of_tiff(size, side)
                                         : Tiling::of_deep_zoom(size, side, up_to(5) - 1);
    SCOPED_TRACE(to_string(size) + " in tiles of " + std::to_string(side));
    const auto levels = levels_of(image.view(), tiling, {request, memory, engine}, random);
    ASSERT_TRUE(
        std::equal(image.view().data, image.view().row(size.height), levels[0].view().data));
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const View larger = levels[level - 1].view();
      const auto [width, height] = tiling.levels[level];
      for (int i = 0; i < width * height; ++i) {
        const int x = i % width * 2;
        const int y = i / width * 2;
        const int sum = level_at(larger, x, y) + level_at(larger, x + 1, y) +
                        level_at(larger, x, y + 1) + level_at(larger, x + 1, y + 1);
        ASSERT_NEAR(level_at(levels[level].view(), x / 2, y / 2), sum / 4.0, 0.5);
      }
    }
  }
}

TEST(TileCutter, HalvingRgbGivesWhatTheGeneralFilterDoes) {
  const Engine engine;
  std::mt19937 random(16);
  for (int trial = 0; trial < 40; ++trial) {
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    const Rect half{below(3), below(3), 1 + below(60), 1 + below(40)};
    Image image({{half.x + 2 * half.width - below(2), half.y + 2 * half.height - below(2)}, {}});
    std::ranges::generate_n(image.view().data, image.shape().bytes(),
                            [&] { return static_cast<std::byte>(random()); });
    const Pipeline halving =
        Pipeline()
            .filter(Filter::box)
            .resample({1.0 * half.x, 1.0 * half.y, 2.0 * half.width, 2.0 * half.height},
                      half.size());
    const Image general = engine.run(halving, image.view(), {{.layout = Layout::planar}});
    EXPECT_EQ(
        engine.difference(engine.run(halving, image.view()).view(), general.view()).largest_error,
        0);
  }
}

} // namespace
} // namespace texel::test
