#include "compare/baseline_module.hpp"

#include "codec/bmp/mat.hpp"
#include "compare/opencv_calls.hpp"

namespace texel::compare {
namespace {

std::vector<Counterpart> find_counterparts(std::span<const SingleStep> steps) {
  std::vector<Counterpart> counterparts;
  for (const OpenCvCall& call : opencv_calls(steps, Likeness::other_work)) {
    counterparts.emplace_back(call.function, call.likeness == Likeness::same_maths, call.result,
                              [run = call.run](View from, MutableView to) {
                                cv::Mat target = mat_over(to);
                                call_opencv([&] { run(mat_over(from), target); });
                              });
  }
  return counterparts;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const BaselineModule texel_module_baseline{
    find_counterparts, cv::setNumThreads};

} // namespace texel::compare
