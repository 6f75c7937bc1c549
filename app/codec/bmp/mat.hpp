#pragma once

#include "codec/backend.hpp"

#include <texel/opencv.hpp>

#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include <fmt/core.h>

namespace texel {

/// Copies RGB to BGR, or back.
inline void copy_swapping_red_and_blue(const cv::Mat& source, cv::Mat target) {
  const int first = source.channels() < 3 ? 0 : 2;
  const std::array from_to = {0, first, 1, 1, 2, 0, 3, 3};
  cv::mixChannels(&source, 1, &target, 1, from_to.data(), source.channels());
}

/// Silences OpenCV's log, and turns its exceptions into Errors.
template <typename Action> void call_opencv(Action action) {
  [[maybe_unused]] static const auto previous =
      cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  try {
    action();
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("OpenCV: {}", error.err));
  }
}

} // namespace texel
