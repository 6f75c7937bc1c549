#include "learn/race.hpp"

#include <gtest/gtest.h>

namespace texel::learn {
namespace {

TEST(Outcome, FollowsTheMeasurements) {
  EXPECT_EQ(outcome({"A", {1, 0.1}}, {"B", {3, 0.1}}),
            "A (1.00 ms) was 3.00 times as fast as B (3.00 ms)");
  EXPECT_EQ(outcome({"A", {3, 0.1}}, {"B", {1.5, 0.1}}),
            "B (1.50 ms) was 2.00 times as fast as A (3.00 ms)");
  EXPECT_EQ(outcome({"A", {1, 0.4}}, {"B", {1.5, 0.4}}),
            "A (1.00 ms) and B (1.50 ms) were too close to tell apart");
}

} // namespace
} // namespace texel::learn
