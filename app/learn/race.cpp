#include "learn/race.hpp"

#include "learn/lab.hpp"
#include "report/charts.hpp"
#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::learn {
namespace {

bool is_faster(const Timed& first, const Timed& second) {
  return first.time.median < second.time.median;
}

std::string with_time(const Timed& timed) {
  return fmt::format("{} ({})", timed.name, in_ms(timed.time.median));
}

} // namespace

std::vector<compare::Timing> warm_and_time(const std::vector<compare::Trial>& trials) {
  for (const compare::Trial& trial : trials) {
    Profile unused;
    trial(unused);
  }
  return compare::time_in_turns(trials);
}

std::vector<Timed> race(const std::vector<Entrant>& entrants, const Results& results) {
  std::vector<compare::Trial> trials;
  trials.reserve(entrants.size());
  for (const Entrant& entrant : entrants) {
    trials.emplace_back([&entrant](Profile& profile) {
      for (const cl::Event& event : entrant.enqueue()) {
        profile.commands.push_back(timestamps_of(event));
      }
    });
  }
  std::vector<Timed> times;
  for (const compare::Timing& timing : warm_and_time(trials)) {
    const Entrant& entrant = entrants[times.size()];
    times.push_back({entrant.name, timing.device, results.is_right(entrant.kernel)});
  }
  return times;
}

const Timed& fastest(std::span<const Timed> times) {
  return *std::ranges::min_element(
      times, {}, [](const Timed& each) { return std::pair(!each.is_right, each.time.median); });
}

const Timed& slowest(std::span<const Timed> times) {
  return *std::ranges::max_element(
      times, {}, [](const Timed& each) { return std::pair(each.is_right, each.time.median); });
}

std::string bar_remark(const Timed& timed) {
  return in_ms(timed.time.median) + (timed.is_right ? "" : ", but wrong");
}

report::Html time_bars(std::span<const Timed> times) {
  std::vector<report::Bar> bars;
  for (const Timed& timed : times) {
    bars.push_back({timed.name, {timed.time.median}, bar_remark(timed)});
  }
  return report::stacked_bars({}, bars);
}

std::string outcome(const Timed& first, const Timed& second) {
  if (!first.is_right && !second.is_right) {
    return fmt::format("neither {} nor {} gave the right answer, so there is no winner", first.name,
                       second.name);
  }
  if (!first.is_right || !second.is_right) {
    return fmt::format("{} gave a wrong answer, so its time does not count against {}",
                       (first.is_right ? second : first).name,
                       with_time(first.is_right ? first : second));
  }
  const auto [winner, loser] = std::minmax(first, second, is_faster);
  if (!compare::has_winner(first.time, second.time)) {
    const bool are_close = compare::judge(first.time, second.time) == compare::Result::tie;
    return fmt::format("{} and {} {} to tell apart", with_time(first), with_time(second),
                       are_close ? "were too close" : "varied too much");
  }
  return fmt::format("{} was {} times as fast as {}", with_time(winner),
                     report::three_digits(loser.time.median / winner.time.median),
                     with_time(loser));
}

std::string in_ms(double milliseconds) { return report::three_digits(milliseconds) + " ms"; }

} // namespace texel::learn
