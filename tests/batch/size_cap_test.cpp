#include "batch/size_cap.hpp"

#include <gmock/gmock.h>

#include <random>

namespace texel::test {
namespace {

TEST(SizeCap, FindsTheHighestQualityThatFitsOnAnyRisingCurve) {
  std::mt19937 random(16);
  for (int trial = 0; trial < 2000; ++trial) {
    // Sizes rise in steps, jumps and plateaus.
    std::vector<std::uint64_t> bytes = {0, 100};
    while (bytes.size() <= 100) {
      bytes.push_back(bytes.back() + (random() % 3 == 0 ? 0 : random() % (1U << random() % 14)));
    }
    const int ceiling = 1 + static_cast<int>(random() % 100);
    const std::uint64_t limit = bytes[1 + random() % 100] - random() % 2;
    int expected = ceiling;
    while (bytes[expected] > limit) {
      --expected;
    }
    int tries = 0;
    int last_fitting = 0;
    const auto bytes_at = [&](int quality) {
      ++tries;
      last_fitting = bytes.at(quality) <= limit ? quality : last_fitting;
      return bytes.at(quality);
    };
    ASSERT_EQ(batch::highest_quality_within(limit, ceiling, bytes_at), expected);
    ASSERT_EQ(last_fitting, expected);
    ASSERT_LE(tries, expected == ceiling ? 1 : 12);
  }
}

} // namespace
} // namespace texel::test
