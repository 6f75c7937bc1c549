#pragma once

#include <texel/pipeline.hpp>

namespace texel {

/// X and y of four corners, in order round the shape.
using Quadrilateral = std::array<std::array<double, 2>, 4>;

/// Throws a UsageError unless it is convex, as a rectangle is from any point of view.
Quadrilateral quadrilateral_of(const std::array<Length, 8>& corners, Size image);

/// The projective map that takes a canvas to a quadrilateral.
struct Projection {
  /// Of x, of y and of 1.
  using Factors = std::array<double, 3>;

  /// No less than one coordinate changes anywhere on the canvas, over the distance of a pixel.
  struct Steepness {
    double per_column = 0;
    double per_row = 0;
    double any_way = 0;
  };

  Projection(Size from, const Quadrilateral& to);

  double coordinate_at(int axis, double x, double y) const;

  Size canvas;
  std::array<Factors, 2> numerators{};
  Factors divisor{}; ///< It is positive on the canvas, and at most 1.
  std::array<Steepness, 2> steepness{};
};

} // namespace texel
