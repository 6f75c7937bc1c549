#pragma once

#include "compare/timing.hpp"

#include <array>

namespace texel::compare {

/// Counts which of two sides was faster, and puts that into words.
class Contest {
public:
  /// A side is a singular subject, such as "the buffer".
  Contest(std::string first, std::string second)
      : sides_{{{std::move(first)}, {std::move(second)}}} {}

  void add(const std::string& operation, Summary first, Summary second);

  int wins(std::size_t side) const { return static_cast<int>(sides_.at(side).ratios.size()); }
  int total() const { return wins(0) + wins(1) + ties_ + noisy_; }
  int too_noisy() const { return noisy_; }

  /// "the buffer is 2.1 to 3.4 times as fast in 9 of 10 pairs; 1 is a tie", for the `unit` "pair".
  std::string outcome(std::string_view unit) const;

private:
  struct Side {
    std::string name;
    std::vector<double> ratios{};
    std::vector<std::string> operations{};
  };

  std::array<Side, 2> sides_;
  std::vector<std::string> operations_;
  int ties_ = 0;
  int noisy_ = 0;
};

/// "first", "second", "tie" or "too noisy to tell"
std::string_view to_string(Result result);
/// The slower's time over the faster's: "1.07", "2.5" or "31".
std::string factor_between(Summary first, Summary second);

/// "2.1 to 3.4", or one number if both ends read the same.
std::string range_of(const std::vector<double>& values, int decimals);

} // namespace texel::compare
