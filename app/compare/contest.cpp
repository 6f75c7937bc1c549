#include "compare/contest.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::compare {

void Contest::add(const std::string& operation, Summary first, Summary second) {
  add_once(operations_, operation);
  const auto [less, more] = std::minmax(first.median, second.median);
  const Result result = judge(first, second);
  if (result == Result::tie || result == Result::too_noisy) {
    ++(result == Result::tie ? ties_ : noisy_);
    return;
  }
  Side& winner = sides_.at(result == Result::first_wins ? 0 : 1);
  winner.ratios.push_back(more / less);
  add_once(winner.operations, operation);
}

std::string Contest::outcome(std::string_view unit) const {
  const std::string all =
      fmt::format("{} {}s", total() == 2 ? "both" : "all " + std::to_string(total()), unit);
  if (ties_ == total()) {
    return total() == 1 ? "they tie" : "they tie in " + all;
  }
  if (noisy_ == total()) {
    return total() == 1 ? "too noisy to tell" : "too noisy to tell in " + all;
  }
  const std::string noise =
      noisy_ == 0 ? ""
                  : fmt::format("; {} {} too noisy to tell", noisy_, noisy_ == 1 ? "is" : "are");
  if (wins(0) + wins(1) == 0) {
    return fmt::format("they tie in {} of {} {}s{}", ties_, total(), unit, noise);
  }
  const auto lead_of = [](const Side& side) {
    const bool is_close = *std::min_element(side.ratios.begin(), side.ratios.end()) < 1.1;
    return fmt::format("{} is {} times as fast", side.name,
                       range_of(side.ratios, is_close ? 2 : 1));
  };
  // A few names say more than a count; many say nothing.
  const auto where = [this](const Side& side) {
    const bool are_few = side.operations.size() < std::min<std::size_t>(3, operations_.size());
    return are_few ? " (" + listed(side.operations) + ")" : "";
  };
  const Side& major = sides_.at(wins(1) > wins(0) ? 1 : 0);
  const Side& minor = sides_.at(wins(1) > wins(0) ? 0 : 1);
  std::string text = lead_of(major);
  if (total() > 1) {
    text += fmt::format(" in {} of {} {}s{}", major.ratios.size(), total(), unit, where(major));
  }
  if (!minor.ratios.empty()) {
    text += fmt::format("; {} in {}{}", lead_of(minor), minor.ratios.size(), where(minor));
  }
  if (ties_ > 0) {
    text += ties_ == 1 ? "; 1 is a tie" : fmt::format("; {} are ties", ties_);
  }
  return text + noise;
}

std::string_view to_string(Result result) {
  constexpr std::array names = {"first", "second", "tie", "too noisy to tell"};
  return names.at(static_cast<std::size_t>(result));
}

std::string factor_between(Summary first, Summary second) {
  const auto [less, more] = std::minmax(first.median, second.median);
  return range_of({more / less}, more < 1.1 * less ? 2 : 1);
}

std::string range_of(const std::vector<double>& values, int decimals) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const auto shown = [decimals](double value) {
    return fmt::format("{:.{}f}", value, value < 10 ? decimals : 0);
  };
  return shown(*least) == shown(*most) ? shown(*least) : shown(*least) + " to " + shown(*most);
}

} // namespace texel::compare
