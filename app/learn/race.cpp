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

std::vector<Timed> race(const std::vector<Entrant>& entrants) {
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
    times.push_back({entrants[times.size()].name, timing.device});
  }
  return times;
}

const Timed& fastest(std::span<const Timed> times) {
  return *std::ranges::min_element(times, is_faster);
}

const Timed& slowest(std::span<const Timed> times) {
  return *std::ranges::max_element(times, is_faster);
}

report::Html time_bars(std::span<const Timed> times) {
  std::vector<report::Bar> bars;
  for (const Timed& timed : times) {
    bars.push_back({timed.name, {timed.time.median}, in_ms(timed.time.median)});
  }
  return report::stacked_bars({}, bars);
}

std::string outcome(const Timed& first, const Timed& second) {
  const auto [winner, loser] = std::minmax(first, second, is_faster);
  if (compare::is_tie(first.time, second.time) || winner.time.median == 0) {
    return fmt::format("{} and {} were too close to tell apart", with_time(first),
                       with_time(second));
  }
  return fmt::format("{} was {} times as fast as {}", with_time(winner),
                     report::three_digits(loser.time.median / winner.time.median),
                     with_time(loser));
}

std::string in_ms(double milliseconds) { return report::three_digits(milliseconds) + " ms"; }

} // namespace texel::learn
