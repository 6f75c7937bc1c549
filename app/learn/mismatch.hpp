#pragma once

// Each of these says where a result is first wrong, and gives an empty string if it is right.

#include "learn/pixels.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

namespace texel::learn {

// How far a right kernel can be from the exact level.
constexpr double rounding = 0.5;
constexpr double one_level = 1; ///< `write_imagef` need not round to the nearest.
/// A sampler whose weights have 8 fractional bits can lose a level on each axis.
constexpr double coarse_weights = 2 + rounding;

/// Of 8-bit RGBA. `expected(x, y, channel)` gives a level, or nothing where any will do.
template <typename Expected>
std::string mismatch(View image, const Expected& expected, double bound = 0) {
  constexpr std::array channels = {"red", "green", "blue", "alpha"};
  for (int y = 0; y < image.shape.size.height; ++y) {
    for (int x = 0; x < image.shape.size.width; ++x) {
      for (int channel = 0; channel < 4; ++channel) {
        const std::optional<double> wanted = expected(x, y, channel);
        const int level = level_at(image, x, y, channel);
        if (wanted && std::abs(level - *wanted) > bound) {
          return fmt::format("at pixel ({}, {}), {} is {} and should be {:.4g}", x, y,
                             channels.at(channel), level, *wanted);
        }
      }
    }
  }
  return {};
}

template <typename Value>
std::string mismatch(const std::vector<Value>& seen, const std::vector<Value>& expected,
                     double bound = 0) {
  if (seen.size() != expected.size()) {
    return fmt::format("there are {} values, and should be {}", seen.size(), expected.size());
  }
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const double error = std::abs(static_cast<double>(seen[i]) - static_cast<double>(expected[i]));
    if (std::isnan(error) || error > bound) {
      return fmt::format("value {} is {} and should be {}", i, seen[i], expected[i]);
    }
  }
  return {};
}

} // namespace texel::learn
