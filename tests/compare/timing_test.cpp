#include "compare/support.hpp"

#include <random>

namespace texel::test {
namespace {

using compare::Lap;
using compare::Result;
using compare::Summary;

TEST(Summary, GivesTheMedianAndIgnoresAnOutlier) {
  const Summary summary = compare::summarise(std::vector<double>{3, 1000, 1, 4, 2});
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.spread, 2);
  EXPECT_EQ(compare::summarise(std::vector<double>{1, 2}).median, 1.5);
  EXPECT_EQ(compare::summarise(std::vector<double>{7}).spread, 0);
}

TEST(Judge, TellsAWinFromATieAndBothFromNoise) {
  EXPECT_EQ(judge(Summary{100}, Summary{104.9}), Result::tie);
  EXPECT_EQ(judge(Summary{100}, Summary{105.1}), Result::first_wins);
  EXPECT_EQ(judge(Summary{112, 10, 5}, Summary{100, 10, 5}), Result::too_noisy);
  EXPECT_EQ(judge(Summary{112, 10, 25}, Summary{100, 10, 25}), Result::second_wins);
  EXPECT_EQ(judge(Summary{100, 50, 25}, Summary{100, 50, 25}), Result::too_noisy);
  EXPECT_EQ(judge(Summary{0.068, 3, 5}, Summary{2.19, 4, 5}), Result::too_noisy);
  EXPECT_EQ(judge(Summary{1, 0, 2}, Summary{9, 0, 2}), Result::too_noisy);
  EXPECT_EQ(judge(Summary{0}, Summary{0}), Result::too_noisy);
}

/// Times vary by `jitter` of themselves, and some runs also lose the core for a few milliseconds.
struct Machine {
  double jitter;
  double share_interrupted;
};

/// How often each result comes up in 100 comparisons, timed as `compare` times them.
std::map<Result, int> simulated(Machine machine, double first_ms, double second_ms,
                                compare::Repeats repeats = {5, 5, 0, 1e9}) {
  std::mt19937 random(1);
  const auto trial = [&](double ms) {
    return [&, ms](Profile& profile) {
      double taken = ms * std::lognormal_distribution(0.0, machine.jitter)(random);
      if (std::bernoulli_distribution(machine.share_interrupted)(random)) {
        taken += std::uniform_real_distribution(1.0, 8.0)(random);
      }
      profile.commands.push_back({.end_ns = static_cast<std::uint64_t>(taken * 1e6)});
    };
  };
  std::map<Result, int> counts;
  for (int i = 0; i < 100; ++i) {
    const auto timings = compare::time_in_turns({trial(first_ms), trial(second_ms)}, repeats);
    ++counts[judge(timings[0].kernel, timings[1].kernel)];
  }
  return counts;
}

constexpr Machine quiet_machine{0.02, 0};
constexpr Machine busy_machine{0.1, 0.3};

TEST(Judge, EqualsTieOnAQuietMachineAndSeldomWinOnABusyOne) {
  EXPECT_GE(simulated(quiet_machine, 1, 1)[Result::tie], 98);
  std::map<Result, int> counts = simulated(busy_machine, 1, 1);
  EXPECT_LE(counts[Result::first_wins] + counts[Result::second_wins], 5);
}

TEST(Judge, ARealDifferenceIsNeverATieAndMeasuringFurtherFindsIt) {
  for (const double slower_ms : {0.1, 2.19}) {
    std::map<Result, int> hasty = simulated(busy_machine, 0.068, slower_ms, {5, 5});
    EXPECT_EQ(hasty[Result::tie], 0);
    EXPECT_GT(hasty[Result::too_noisy], 30);
    EXPECT_GE(simulated(busy_machine, 0.068, slower_ms)[Result::first_wins], 98) << slower_ms;
  }
}

TEST(TimeInTurns, MeasuresFurtherOnlyWhatIsInDoubt) {
  std::uint64_t calls = 0;
  const auto steady = [](Profile& profile) { profile.commands.push_back({.end_ns = 1'000'000}); };
  const auto erratic = [&calls](Profile& profile) {
    profile.commands.push_back({.end_ns = 100 + ++calls * 37 % 400});
  };
  const auto timings = compare::time_in_turns({steady, erratic, erratic}, {5, 5, 0, 1e9});
  EXPECT_EQ(timings[0].repeats, 5);
  EXPECT_GT(timings[1].repeats, 5);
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
