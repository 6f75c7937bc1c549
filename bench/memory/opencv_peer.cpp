#include "compare/opencv_calls.hpp"
#include "peers.hpp"

namespace texel::bench {

Work opencv_work(const Pipeline& pipeline, View source, MutableView result) {
  const std::vector<compare::OpenCvCall> calls =
      compare::opencv_calls(single_steps(pipeline, source.shape));
  if (calls.empty()) {
    return {};
  }
  std::vector<cv::Mat> images(calls.size() + 1);
  images.front() = mat_over(source);
  images.back() = mat_over(result);
  return [calls, images]() mutable {
    for (std::size_t i = 0; i < calls.size(); ++i) {
      calls[i].run(images[i], images[i + 1]);
    }
  };
}

std::string opencv_version() { return cv::getVersionString(); }

} // namespace texel::bench
