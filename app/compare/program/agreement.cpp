#include "compare/program/agreement.hpp"

#include "compare/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel::compare {
namespace {

using reference::Picture;

/// One may round where the other truncates, and floats may be summed in any order.
double allowed_between(const KernelOutput& first, const KernelOutput& second) {
  const Depth depth = std::min(first.picture.shape.format.depth, second.picture.shape.format.depth);
  const double rounding =
      depth == Depth::u8 || first.has_halves || second.has_halves ? 1.001 : 0.05;
  const double samplers_weights = 255.0 / 128;
  return rounding + (first.interpolates || second.interpolates ? samplers_weights : 0);
}

class Differences {
public:
  Differences(const Picture& made, const Picture& expected) : made_(made), expected_(expected) {
    const Format first = made.shape.format;
    const Format second = expected.shape.format;
    colours_ = std::min(first.colours(), second.colours());
    has_alpha_ = first.has_alpha() && second.has_alpha();
    clips_ = first.depth != second.depth;
  }

  double in_colour(int x, int y) const {
    double largest = 0;
    for (int lane = 0; lane < colours_; ++lane) {
      largest = std::max(largest, in_lane(x, y, lane));
    }
    return largest;
  }
  double at(int x, int y) const {
    return std::max(in_colour(x, y), has_alpha_ ? in_lane(x, y, 3) : 0);
  }

private:
  double in_lane(int x, int y, int lane) const {
    const auto value = [&](const Picture& picture) {
      const double stored = picture.at(x, y)[lane];
      return clips_ ? std::clamp(stored, 0.0, 1.0) : stored;
    };
    const double made = value(made_);
    const double expected = value(expected_);
    if (!std::isfinite(made) || !std::isfinite(expected)) {
      return made == expected || (std::isnan(made) && std::isnan(expected)) ? 0 : 255;
    }
    const bool is_relative = expected_.shape.format.depth == Depth::f32;
    return 255 * std::abs(made - expected) / (is_relative ? std::max(1.0, std::abs(expected)) : 1);
  }

  const Picture& made_;
  const Picture& expected_;
  int colours_;
  bool has_alpha_;
  bool clips_; ///< A float is not wrong for passing a white that the other cannot.
};

} // namespace

void check_agreement(Row& row, const KernelOutput& made, const KernelOutput& expected,
                     std::optional<double> tolerance) {
  const Size size = expected.picture.shape.size;
  const Differences differences(made.picture, expected.picture);
  Accuracy& accuracy =
      row.accuracy = {.allowed_error = tolerance.value_or(allowed_between(made, expected))};
  std::int64_t wrong = 0;
  int deepest = 0;
  bool is_only_alpha = true;
  std::array worst = {0, 0};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double error = differences.at(x, y);
      accuracy.mean_error += error / static_cast<double>(size.pixels());
      if (error > accuracy.max_error) {
        accuracy.max_error = error;
        worst = {x, y};
      }
      if (!is_within(error, accuracy.allowed_error)) {
        ++wrong;
        deepest = std::max(deepest, std::min({x + 1, y + 1, size.width - x, size.height - y}));
        is_only_alpha =
            is_only_alpha && is_within(differences.in_colour(x, y), accuracy.allowed_error);
      }
    }
  }
  accuracy.correct = wrong == 0;
  const auto [x, y] = accuracy.correct ? std::array{size.width / 2, size.height / 2} : worst;
  row.detail = std::make_shared<Detail>(detail_around(
      x, y, size, accuracy.allowed_error, std::bind_front(&Differences::at, differences),
      [&made](int column, int line) { return made.picture.at(column, line); }));
  if (!accuracy.correct) {
    const bool is_at_the_edge = 4 * deepest < std::min(size.width, size.height);
    row.disagreement =
        fmt::format("differs from {} in {} of {} pixels{}{}, by up to {:.2f} levels at {},{}.",
                    expected.label, wrong, size.pixels(),
                    is_at_the_edge ? fmt::format(", all within {} of the edge", deepest) : "",
                    is_only_alpha ? ", only in alpha" : "", accuracy.max_error, x, y);
  }
}

} // namespace texel::compare
