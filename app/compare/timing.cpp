#include "compare/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace texel::compare {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - below);
}

Summary summary_over(const std::vector<Lap>& laps, const std::function<double(const Lap&)>& of) {
  std::vector<double> samples(laps.size());
  std::transform(laps.begin(), laps.end(), samples.begin(), of);
  return summarise(std::move(samples));
}

/// Compares the two clocks from the first command's entry into its queue.
bool clocks_disagree(const Lap& lap) {
  // The host also copies to and from staging memory, and takes a while to wake.
  constexpr double least_share = 0.1;
  constexpr double slack_ms = 1;
  const std::vector<Command>& commands = lap.profile.commands;
  if (commands.empty()) {
    return false;
  }
  const double events_ms = milliseconds_between(commands.front().queued_ns, commands.back().end_ns);
  const bool runs_backwards = std::ranges::any_of(
      commands, [](const Command& command) { return command.end_ns < command.start_ns; });
  return runs_backwards || events_ms > 1.05 * lap.wall_ms + 0.01 ||
         events_ms < least_share * (lap.wall_ms - slack_ms);
}

} // namespace

Summary summarise(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return {quantile(samples, 0.5), quantile(samples, 0.75) - quantile(samples, 0.25),
          static_cast<int>(samples.size())};
}

bool is_tie(Summary first, Summary second) {
  const auto margin = [](Summary of) { return 2 * of.spread / std::sqrt(of.count); };
  return std::abs(first.median - second.median) <=
         std::max(margin(first) + margin(second), 0.03 * std::min(first.median, second.median));
}

double wall_milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto taken = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(taken).count();
}

Timing summarise(const std::vector<Lap>& laps) {
  const auto stage = [&laps](Stage which) {
    return summary_over(laps, [which](const Lap& lap) { return lap.profile.milliseconds(which); });
  };
  const auto wait = [&laps](std::uint64_t Command::* from, std::uint64_t Command::* to) {
    return summary_over(laps, [=](const Lap& lap) {
      const std::vector<Command>& commands = lap.profile.commands;
      return commands.empty() ? 0 : milliseconds_between(commands[0].*from, commands[0].*to);
    });
  };
  const auto all_stages = [](const Lap& lap) {
    double sum = 0;
    for (const Command& command : lap.profile.commands) {
      sum += command.milliseconds();
    }
    return sum;
  };
  std::size_t kernel_bytes = 0;
  for (const Command& command : laps.front().profile.commands) {
    kernel_bytes += command.stage == Stage::kernel ? command.bytes : 0;
  }
  return {.upload = stage(Stage::upload),
          .convert = stage(Stage::convert),
          .kernel = stage(Stage::kernel),
          .download = stage(Stage::download),
          .device = summary_over(laps, all_stages),
          .queued = wait(&Command::queued_ns, &Command::submitted_ns),
          .submitted = wait(&Command::submitted_ns, &Command::start_ns),
          .wall = summary_over(laps, [](const Lap& lap) { return lap.wall_ms; }),
          .repeats = static_cast<int>(laps.size()),
          .kernel_bytes = kernel_bytes,
          .clocks_disagree = 2 * std::ranges::count_if(laps, clocks_disagree) > std::ssize(laps)};
}

std::vector<Timing> time_in_turns(const std::vector<Trial>& trials, const Repeats& repeats) {
  std::vector<std::vector<Lap>> laps(trials.size());
  std::vector<double> spent_ms(trials.size());
  std::vector<std::size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand random;
  for (int round = 0; round < repeats.most; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t i : order) {
      if (round < repeats.least || spent_ms[i] < repeats.budget_ms) {
        Lap& lap = laps[i].emplace_back();
        lap.wall_ms = wall_milliseconds([&] { trials[i](lap.profile); });
        spent_ms[i] += lap.wall_ms;
      }
    }
  }
  std::vector<Timing> timings;
  timings.reserve(laps.size());
  for (const std::vector<Lap>& of_trial : laps) {
    timings.push_back(summarise(of_trial));
  }
  return timings;
}

} // namespace texel::compare
