#include "compare/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>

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

/// Two of the samples themselves, which needs no assumption about the shape of the noise.
Interval median_bounds(const std::vector<double>& sorted) {
  const auto count = static_cast<double>(sorted.size());
  const auto outside =
      static_cast<std::size_t>(std::max(0.0, (count - 1) / 2 - 0.98 * std::sqrt(count)));
  const Interval bounds{sorted[outside], sorted[sorted.size() - 1 - outside]};
  // Even the extremes of so few samples miss the median too often.
  const double widening = count < 5 && bounds.low > 0 ? bounds.high / bounds.low : 1;
  return {bounds.low / widening, bounds.high * widening};
}

class Turns {
public:
  explicit Turns(const std::vector<Trial>& trials)
      : trials_(trials), laps_(trials.size()), spent_ms_(trials.size()),
        order_(std::from_range, std::views::iota(0UZ, trials.size())) {}

  /// Runs each trial that is `due` once.
  void run_round(const std::function<bool(std::size_t)>& due) {
    std::ranges::shuffle(order_, random_);
    for (const std::size_t i : order_) {
      if (due(i)) {
        Lap& lap = laps_[i].emplace_back();
        lap.wall_ms = wall_milliseconds([&] { trials_[i](lap.profile); });
        spent_ms_[i] += lap.wall_ms;
      }
    }
  }

  const std::vector<double>& spent_ms() const { return spent_ms_; }
  double total_ms() const { return std::accumulate(spent_ms_.begin(), spent_ms_.end(), 0.0); }
  std::vector<Timing> timings() const {
    const auto summarised = [](const std::vector<Lap>& laps) { return summarise(laps); };
    return {std::from_range, laps_ | std::views::transform(summarised)};
  }

private:
  const std::vector<Trial>& trials_;
  std::vector<std::vector<Lap>> laps_;
  std::vector<double> spent_ms_;
  std::vector<std::size_t> order_;
  std::minstd_rand random_;
};

std::vector<bool> undecided_among(const std::vector<Timing>& timings) {
  std::vector<bool> undecided;
  undecided.reserve(timings.size());
  for (const Timing& timing : timings) {
    undecided.push_back(std::ranges::any_of(timings, [&timing](const Timing& other) {
      return &other != &timing && (judge(timing.kernel, other.kernel) == Result::too_noisy ||
                                   judge(timing.device, other.device) == Result::too_noisy);
    }));
  }
  return undecided;
}

/// It looks at the times only after each batch of rounds, since every look gives noise another
/// chance to pass for a win.
void measure_further(Turns& turns, double patience_ms) {
  const double deadline_ms = turns.total_ms() + patience_ms;
  for (const int rounds : {20, 50, 150}) {
    const std::vector<bool> undecided = undecided_among(turns.timings());
    // Equal shares keep a slow trial from taking the time of the quick ones.
    const double share_ms =
        (deadline_ms - turns.total_ms()) / std::max(1.0, 1.0 * std::ranges::count(undecided, true));
    const std::vector<double> before_ms = turns.spent_ms();
    const auto is_due = [&](std::size_t i) {
      return undecided[i] && turns.spent_ms()[i] - before_ms[i] < share_ms;
    };
    for (int round = 0; round < rounds; ++round) {
      turns.run_round(is_due);
    }
  }
}

} // namespace

Interval Summary::interval() const {
  const double margin = 2 * spread / std::sqrt(count);
  return bounds.value_or(Interval{std::max(0.0, median - margin), median + margin});
}

Summary summarise(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return {quantile(samples, 0.5), quantile(samples, 0.75) - quantile(samples, 0.25),
          static_cast<int>(samples.size()), median_bounds(samples)};
}

Result judge(Summary first, Summary second) {
  constexpr double least_lead = 1.05;
  constexpr double widest_tie = 1.10;
  const bool first_leads = first.median < second.median;
  const Summary& quick = first_leads ? first : second;
  const Summary& slow = first_leads ? second : first;
  // A coarse timer may give a short kernel no time at all.
  if (std::min(first.count, second.count) < 3 || quick.median <= 0) {
    return Result::too_noisy;
  }
  if (slow.median > least_lead * quick.median && slow.interval().low > quick.interval().high) {
    return first_leads ? Result::first_wins : Result::second_wins;
  }
  const bool are_close = slow.interval().high <= widest_tie * quick.interval().low &&
                         quick.interval().high <= widest_tie * slow.interval().low;
  return are_close ? Result::tie : Result::too_noisy;
}

bool has_winner(Summary first, Summary second) { return judge(first, second) < Result::tie; }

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
  Turns turns(trials);
  for (int round = 0; round < repeats.most; ++round) {
    turns.run_round([&](std::size_t i) {
      return round < repeats.least || turns.spent_ms()[i] < repeats.budget_ms;
    });
  }
  if (repeats.patience_ms > 0) {
    measure_further(turns, repeats.patience_ms);
  }
  return turns.timings();
}

} // namespace texel::compare
