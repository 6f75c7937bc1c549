#include "batch/overlap.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

#include <numeric>
#include <random>

namespace texel::test {
namespace {

/// Numbers rows through all three stages, in uneven bands, and returns the numbers that arrive.
/// The stage named by `failing` throws half-way.
std::vector<int> pass_numbered_rows(int height, std::string_view failing = {}) {
  // Rows this wide make the rings wrap many times.
  const Shape shape{{700'000, height}, {.channels = 1}};
  const auto reach = [&](std::string_view stage, int row) {
    if (stage == failing && row >= height / 2) {
      throw Error(std::string(stage));
    }
  };
  int next = 0;
  std::vector<int> arrived;
  const RowReader read = [&](MutableView rows) {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      reach("read", next);
      *rows.row(y) = static_cast<std::byte>(next++);
    }
  };
  const RowWriter write = [&](View rows) {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      reach("write", arrived.emplace_back(static_cast<int>(*rows.row(y))));
    }
  };
  batch::overlap_rows(shape, read, true, {&shape, 1}, {&write, 1},
                      [&](const RowReader& from, std::span<const RowWriter> to) {
                        std::mt19937 random(height);
                        Image band({{shape.size.width, 23}, shape.format});
                        for (int y = 0, rows = 0; y < height; y += rows) {
                          reach("transform", y);
                          rows = std::min<int>(1 + random() % 23, height - y);
                          from(band.view().rows(0, rows));
                          to[0](band.view().rows(0, rows));
                        }
                      });
  return arrived;
}

TEST(Overlap, DeliversEveryRowInOrder) {
  for (const int height : {1, 2, 15, 16, 17, 101}) {
    std::vector<int> expected(height);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(pass_numbered_rows(height), expected);
  }
}

TEST(Overlap, AFailureInAnyStageEndsTheOthers) {
  for (const char* stage : {"read", "transform", "write"}) {
    EXPECT_THAT([&] { pass_numbered_rows(101, stage); }, throws_naming<Error>(stage));
  }
}

} // namespace
} // namespace texel::test
