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
            "A (1.00 ms) and B (1.50 ms) varied too much to tell apart");
  EXPECT_EQ(outcome({"A", {1, 0.01}}, {"B", {1.02, 0.01}}),
            "A (1.00 ms) and B (1.02 ms) were too close to tell apart");
}

TEST(Outcome, NeverFavoursAWrongAnswer) {
  const std::vector<Timed> times = {
      {"A", {1, 0.1}, false}, {"B", {3, 0.1}}, {"C", {5, 0.1}}, {"D", {9, 0.1}, false}};
  EXPECT_EQ(outcome(times[0], times[1]),
            "A gave a wrong answer, so its time does not count against B (3.00 ms)");
  EXPECT_EQ(outcome(times[1], times[0]), outcome(times[0], times[1]));
  EXPECT_EQ(outcome(times[0], times[3]),
            "neither A nor D gave the right answer, so there is no winner");
  EXPECT_EQ(fastest(times).name, "B");
  EXPECT_EQ(slowest(times).name, "C");
  EXPECT_EQ(bar_remark(times[0]), "1.00 ms, but wrong");
}

} // namespace
} // namespace texel::learn
