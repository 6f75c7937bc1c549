#pragma once

#include <texel/opencv.hpp>

#include <opencv2/core.hpp>

#include <functional>

namespace texel::bench {

using Call = std::function<void(cv::InputArray, cv::OutputArray)>;

/// One for each operation; none if OpenCV lacks any of them.
std::vector<Call> calls_for(const Pipeline& pipeline, Shape shape);

} // namespace texel::bench
