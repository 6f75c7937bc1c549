#include "ops/perspective.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

double value_at(const Projection::Factors& factors, double x, double y) {
  return factors[0] * x + factors[1] * y + factors[2];
}

/// How far the outline turns at a corner, as the area that its two sides span.
double turn_at(const Quadrilateral& shape, std::size_t corner) {
  const auto [x, y] = shape.at(corner);
  const auto [next_x, next_y] = shape.at((corner + 1) % 4);
  const auto [last_x, last_y] = shape.at((corner + 3) % 4);
  return (next_x - x) * (last_y - y) - (next_y - y) * (last_x - x);
}

/// The gradient is `(numerator - coordinate * divisor) / divisor`. Both parts have their extremes
/// at the corners of any rectangle, and on a small one their quotient is a close bound.
Projection::Steepness steepness_of(const Projection& map, int axis) {
  constexpr int cells = 32;
  Projection::Steepness most;
  for (int cell = 0; cell < cells * cells; ++cell) {
    Projection::Steepness own;
    double least_divisor = 1;
    for (const int corner : {0, 1, 2, 3}) {
      const int column = cell % cells + corner % 2;
      const int row = cell / cells + corner / 2;
      const double x = 1.0 * map.canvas.width * column / cells;
      const double y = 1.0 * map.canvas.height * row / cells;
      const double position = map.coordinate_at(axis, x, y);
      const double across = map.numerators.at(axis)[0] - position * map.divisor[0];
      const double down = map.numerators.at(axis)[1] - position * map.divisor[1];
      own = {std::max(own.per_column, std::abs(across)), std::max(own.per_row, std::abs(down)),
             std::max(own.any_way, std::hypot(across, down))};
      least_divisor = std::min(least_divisor, value_at(map.divisor, x, y));
    }
    most = {std::max(most.per_column, own.per_column / least_divisor),
            std::max(most.per_row, own.per_row / least_divisor),
            std::max(most.any_way, own.any_way / least_divisor)};
  }
  return most;
}

} // namespace

Quadrilateral quadrilateral_of(const std::array<Length, 8>& corners, Size image) {
  // Past this, the far side would be a speck beside the near one.
  constexpr double largest_ratio = 1000;
  Quadrilateral shape{};
  for (std::size_t i = 0; i < shape.size(); ++i) {
    shape.at(i) = {corners.at(2 * i).of(image.width), corners.at(2 * i + 1).of(image.height)};
  }
  const auto [least, most] =
      std::minmax({turn_at(shape, 0), turn_at(shape, 1), turn_at(shape, 2), turn_at(shape, 3)});
  if (!(least * most > 0 && most / least < largest_ratio && least / most < largest_ratio)) {
    throw UsageError(
        "the corners must go round a convex shape: top left, top right, bottom right, bottom left");
  }
  return shape;
}

Projection::Projection(Size from, const Quadrilateral& to) : canvas(from) {
  // The divisor at a corner of the canvas is in proportion to the turn at the opposite corner.
  std::array<double, 4> divisors{};
  for (std::size_t corner = 0; corner < divisors.size(); ++corner) {
    divisors.at(corner) = std::abs(turn_at(to, (corner + 2) % 4));
  }
  const double largest = std::ranges::max(divisors);
  const auto through = [&](double top_left, double top_right, double bottom_left) {
    const double origin = top_left * divisors[0] / largest;
    return Factors{(top_right * divisors[1] / largest - origin) / canvas.width,
                   (bottom_left * divisors[3] / largest - origin) / canvas.height, origin};
  };
  divisor = through(1, 1, 1);
  for (const int axis : {0, 1}) {
    numerators.at(axis) = through(to[0].at(axis), to[1].at(axis), to[3].at(axis));
    steepness.at(axis) = steepness_of(*this, axis);
  }
}

double Projection::coordinate_at(int axis, double x, double y) const {
  return value_at(numerators.at(axis), x, y) / value_at(divisor, x, y);
}

} // namespace texel
