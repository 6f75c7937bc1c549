#pragma once

#include "compare/results.hpp"
#include "reference/reference.hpp"

#include <texel/engine.hpp>

namespace texel::compare {

/// Knows what a pipeline must give on one image: what the reference gives, or for a user's kernel
/// what `plain_variant` does.
///
/// The bound on an error is for one operation, since a later one may magnify it without limit. So
/// each operation of a chain is checked alone, on the right result of those before it, and the
/// whole chain must on average be about as exact as its operations run one at a time.
class Checker {
public:
  Checker(const Engine& engine, const Pipeline& pipeline, View source);

  /// The most memory that a checker holds.
  static std::size_t memory_bytes(const Pipeline& pipeline, Shape source);

  /// `result` is what the variant made of the whole pipeline.
  Accuracy check(const Variant& variant, View result) const;
  /// Against the whole pipeline's exact result, in 8-bit levels.
  double max_error(View result) const;
  /// The middle of a correct result, or the surroundings of a wrong one's worst pixel.
  Detail detail(View result, const Accuracy& accuracy) const;

private:
  struct Link {
    Pipeline operation;
    Image source;
    reference::Picture exact;
  };

  const Engine& engine_;
  reference::Picture exact_;
  std::vector<Link> links_;        ///< Empty for one operation.
  double stepwise_mean_error_ = 0; ///< What rounding after each operation alone would cost.
};

/// How far a result is from what it should be, in 8-bit levels.
using ErrorAt = std::function<double(int x, int y)>;

/// The square of a result around a pixel, and a map of its errors.
Detail detail_around(int x, int y, Size size, double allowed, const ErrorAt& error_at,
                     const std::function<reference::Pixel(int x, int y)>& output_at);

/// Two results that are exactly one level apart differ by a little more in floating point.
inline bool is_within(double error, double allowed) { return error <= allowed * (1 + 1e-9); }

/// Overwrites an image, so that a pixel that nothing then writes is wrong.
void spoil(Image& image);

} // namespace texel::compare
