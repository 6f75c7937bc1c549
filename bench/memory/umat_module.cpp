// OpenCV's own OpenCL kernels, from the system's OpenCV: conda-forge builds it without them.

#include "opencv_calls.hpp"

#include <opencv2/core/ocl.hpp>

namespace texel::bench {
namespace {

Work umat_work(const Pipeline& pipeline, View source, MutableView result) {
  const std::vector<Call> calls = calls_for(pipeline, source.shape);
  if (calls.empty() || !cv::ocl::useOpenCL()) {
    return {};
  }
  return [calls, images = std::vector<cv::UMat>(calls.size() + 1), in = mat_over(source),
          out = mat_over(result)]() mutable {
    in.copyTo(images.front());
    for (std::size_t i = 0; i < calls.size(); ++i) {
      calls[i](images[i], images[i + 1]);
    }
    images.back().copyTo(out);
  };
}

} // namespace
} // namespace texel::bench

extern "C" const texel::bench::WorkMaker texel_umat_work = texel::bench::umat_work;
