#include "opencv_calls.hpp"

#include <dlfcn.h>

namespace texel::bench {

Work opencv_work(const Pipeline& pipeline, View source, MutableView result) {
  const std::vector<Call> calls = calls_for(pipeline, source.shape);
  if (calls.empty()) {
    return {};
  }
  std::vector<cv::Mat> images(calls.size() + 1);
  images.front() = mat_over(source);
  images.back() = mat_over(result);
  return [calls, images]() mutable {
    for (std::size_t i = 0; i < calls.size(); ++i) {
      calls[i](images[i], images[i + 1]);
    }
  };
}

Work opencv_opencl_work(const Pipeline& pipeline, View source, MutableView result) {
  // The module has another OpenCV, whose names it must find before this one's.
  static void* const module = dlopen(TEXEL_UMAT_MODULE, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  const void* found = module != nullptr ? dlsym(module, "texel_umat_work") : nullptr;
  if (found == nullptr) {
    throw Error(dlerror());
  }
  return (*static_cast<const WorkMaker*>(found))(pipeline, source, result);
}

std::string opencv_version() { return cv::getVersionString(); }

} // namespace texel::bench
