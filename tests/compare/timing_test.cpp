#include "compare/support.hpp"

#include <random>

namespace texel::test {
namespace {

using compare::Lap;
using compare::Summary;

TEST(Summary, GivesTheMedianAndIgnoresAnOutlier) {
  const Summary summary = compare::summarise(std::vector<double>{3, 1000, 1, 4, 2});
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.spread, 2);
  EXPECT_EQ(compare::summarise(std::vector<double>{1, 2}).median, 1.5);
  EXPECT_EQ(compare::summarise(std::vector<double>{7}).spread, 0);
}

TEST(Summary, MoreRepeatsBreakATie) {
  EXPECT_TRUE(is_tie(Summary{100}, Summary{102.9}));
  EXPECT_FALSE(is_tie(Summary{100}, Summary{103.1}));
  EXPECT_TRUE(is_tie(Summary{100, 10, 5}, Summary{112, 10, 5}));
  EXPECT_FALSE(is_tie(Summary{100, 10, 25}, Summary{112, 10, 25}));
}

TEST(Summary, NoiseAloneSeldomWinsAndADoublingNearlyAlwaysDoes) {
  std::mt19937 random(1);
  const auto measure = [&random](double mean) {
    std::vector<double> samples(9);
    std::generate(samples.begin(), samples.end(),
                  [&] { return std::normal_distribution(mean, mean / 10)(random); });
    return compare::summarise(samples);
  };
  int false_wins = 0;
  int false_ties = 0;
  for (int i = 0; i < 1000; ++i) {
    false_wins += is_tie(measure(10), measure(10)) ? 0 : 1;
    false_ties += is_tie(measure(10), measure(20)) ? 1 : 0;
  }
  EXPECT_LT(false_wins, 50);
  EXPECT_LT(false_ties, 5);
}

TEST(TimeInTurns, RunsEachTrialOnceARoundInChangingOrder) {
  std::string order;
  std::vector<compare::Trial> trials;
  for (const char name : std::string("abcd")) {
    trials.emplace_back([&order, name](Profile& /*unused*/) { order += name; });
  }
  EXPECT_EQ(compare::time_in_turns(trials, {6, 6}).at(3).repeats, 6);
  ASSERT_EQ(order.size(), 24U);
  std::set<std::string> rounds;
  for (std::size_t start = 0; start < order.size(); start += 4) {
    const std::string round = *rounds.insert(order.substr(start, 4)).first;
    EXPECT_TRUE(std::is_permutation(round.begin(), round.end(), "abcd")) << order;
  }
  EXPECT_GT(rounds.size(), 1U);
  EXPECT_EQ(compare::time_in_turns(trials, {2, 9, 0}).at(0).repeats, 2);
}

/// 2 ms up, 40 of kernel and 8 down, with the device's clock running `rate` times too fast.
Lap lap_at(double rate) {
  const auto command = [rate](Stage stage, double start_ms, double end_ms) {
    const auto ticks = [rate](double ms) { return static_cast<std::uint64_t>(ms * 1e6 * rate); };
    return Command{.stage = stage,
                   .bytes = 100,
                   .queued_ns = 0,
                   .submitted_ns = ticks(0.25),
                   .start_ns = ticks(start_ms),
                   .end_ns = ticks(end_ms)};
  };
  return {{{command(Stage::upload, 1, 3), command(Stage::kernel, 3, 43),
            command(Stage::download, 43, 51)}},
          52};
}

TEST(Timing, KeepsTheStagesApart) {
  const compare::Timing timing = compare::summarise(std::vector{lap_at(1)});
  EXPECT_EQ(timing.upload.median, 2);
  EXPECT_EQ(timing.kernel.median, 40);
  EXPECT_EQ(timing.download.median, 8);
  EXPECT_EQ(timing.device.median, 50);
  EXPECT_EQ(timing.queued.median, 0.25);
  EXPECT_EQ(timing.submitted.median, 0.75);
  EXPECT_EQ(timing.kernel_bytes, 100U);
  EXPECT_FALSE(timing.clocks_disagree);
}

TEST(Timing, FlagsADeviceClockThatRunsFastOrSlow) {
  EXPECT_TRUE(compare::summarise(std::vector{lap_at(42)}).clocks_disagree);
  EXPECT_TRUE(compare::summarise(std::vector{lap_at(1.0 / 42)}).clocks_disagree);
  EXPECT_FALSE(compare::summarise(std::vector{lap_at(1), lap_at(42), lap_at(1)}).clocks_disagree);
}

} // namespace
} // namespace texel::test
