#pragma once

// OpenCV's nearest call for each operation, for `compare` and for the benchmarks.

#include "ops/lowering.hpp"

#include <texel/opencv.hpp>

#include <functional>

namespace texel::compare {

enum class Likeness : std::uint8_t {
  same_maths,
  same_work,  ///< It rounds, weighs or treats alpha and edges in its own way.
  other_work, ///< It is what an OpenCV user would call, and reads fewer pixels.
};

struct OpenCvCall {
  std::string function; ///< Empty if it has none.
  Likeness likeness = Likeness::same_work;
  std::function<void(cv::InputArray, cv::OutputArray)> run{};
  Shape result{};
};

/// One for each operation; none if OpenCV lacks any of them, or its likeness is past `least`.
std::vector<OpenCvCall> opencv_calls(std::span<const SingleStep> steps,
                                     Likeness least = Likeness::same_work);

} // namespace texel::compare
