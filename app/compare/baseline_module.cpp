#include "compare/baseline_module.hpp"

#include "codec/bmp/mat.hpp"

#include <opencv2/imgproc.hpp>

namespace texel::compare {
namespace {

using In = const cv::Mat&;
using Out = cv::Mat&;

template <typename Call> Counterpart calling(const char* function, bool same_maths, Call call) {
  return {function, same_maths, [call](View source, MutableView result) {
            cv::Mat target = mat_over(result);
            call_opencv([&] { call(mat_over(source), target); });
          }};
}

Counterpart resizing(const Step& step, Size from) {
  const auto with = [](const char* function, int mode, bool same_maths) {
    return calling(function, same_maths,
                   [mode](In in, Out out) { cv::resize(in, out, out.size(), 0, 0, mode); });
  };
  const Size to = step.result.size;
  if (to.width < from.width || to.height < from.height) {
    const bool divides = from.width % to.width == 0 && from.height % to.height == 0;
    return with("resize INTER_AREA", cv::INTER_AREA, step.filter == Filter::box && divides);
  }
  if (step.filter == Filter::lanczos3) {
    return with("resize INTER_LANCZOS4", cv::INTER_LANCZOS4, false);
  }
  if (step.filter == Filter::bicubic || step.filter == Filter::mitchell) {
    return with("resize INTER_CUBIC", cv::INTER_CUBIC, false);
  }
  return with("resize INTER_LINEAR", cv::INTER_LINEAR, step.filter == Filter::bilinear);
}

Counterpart warping(const Step& step) {
  const auto [a, b, c, d, e, f] = step.inverse;
  // OpenCV puts a pixel's centre at its index.
  const cv::Matx23d inverse(a, b, c + (a + b - 1) / 2, d, e, f + (d + e - 1) / 2);
  const auto [red, green, blue, alpha] = step.background;
  const cv::Scalar background =
      cv::Scalar(red, green, blue, alpha) * white_level(step.result.format.depth);
  const bool widens = std::max(std::hypot(a, b), std::hypot(d, e)) > 1 + 1e-9;
  return calling(
      "warpAffine INTER_LINEAR", step.filter == Filter::bilinear && !widens, [=](In in, Out out) {
        cv::warpAffine(in, out, inverse, out.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                       cv::BORDER_CONSTANT, background);
      });
}

Counterpart moving(const Operation& operation, const Step& step) {
  if (step.transposes) {
    const int turn =
        step.window.height < 0 ? cv::ROTATE_90_CLOCKWISE : cv::ROTATE_90_COUNTERCLOCKWISE;
    return calling("rotate", true, [turn](In in, Out out) { cv::rotate(in, out, turn); });
  }
  const int axes = operation.name == "rotate" ? -1 : int{step.window.width < 0};
  return calling("flip", true, [axes](In in, Out out) { cv::flip(in, out, axes); });
}

Counterpart filtering(const Operation& operation, const Step& step) {
  // OpenCV's filters cannot wrap round.
  constexpr std::array borders = {cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REPLICATE,
                                  cv::BORDER_CONSTANT};
  const int border = borders.at(static_cast<std::size_t>(step.edge));
  const bool same_edge = step.edge != Edge::repeat;
  const cv::Size side(2 * step.radius.width + 1, 2 * step.radius.height + 1);
  const cv::Point centre(-1, -1);
  const std::string& name = operation.name;
  if (name == "blur") {
    return calling("GaussianBlur", same_edge, [=, sigma = operation.numbers[0]](In in, Out out) {
      cv::GaussianBlur(in, out, side, sigma, sigma, border);
    });
  }
  if (name == "box") {
    return calling("blur", same_edge,
                   [=](In in, Out out) { cv::blur(in, out, side, centre, border); });
  }
  if (name == "erode" || name == "dilate") {
    const auto fold = name == "erode" ? cv::erode : cv::dilate;
    const cv::Mat square = cv::Mat::ones(side, CV_8U);
    return calling(name.c_str(), same_edge,
                   [=](In in, Out out) { fold(in, out, square, centre, 1, border, {}); });
  }
  if (name == "convolve") {
    const cv::Mat mask = cv::Mat(step.parameters, true).reshape(1, side.height);
    return calling("filter2D", same_edge,
                   [=](In in, Out out) { cv::filter2D(in, out, -1, mask, centre, 0, border); });
  }
  const Format format = step.result.format;
  if (name == "median" && format.channels != 2 && (format.depth == Depth::u8 || side.width <= 5)) {
    return calling("medianBlur", step.edge == Edge::clamp,
                   [=](In in, Out out) { cv::medianBlur(in, out, side.width); });
  }
  return {};
}

Counterpart nearest_counterpart(const Operation& operation, const Step& step, Shape source) {
  if (operation.name == "resize" && step.family == Family::resample) {
    return resizing(step, source.size);
  }
  if (step.family == Family::warp) {
    return warping(step);
  }
  if (operation.name == "rotate" || operation.name == "flip") {
    return moving(operation, step);
  }
  if (operation.name == "gray" && source.format.channels == 3) {
    return calling("cvtColor", true,
                   [](In in, Out out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); });
  }
  return filtering(operation, step);
}

Counterpart find_counterpart(const Operation& operation, const Step& step, Shape source) {
  // Its warps keep positions in 16 bits.
  const bool too_long = std::max(source.size.width, source.size.height) >= SHRT_MAX;
  if (step.family == Family::warp && too_long) {
    return {};
  }
  Counterpart counterpart = nearest_counterpart(operation, step, source);
  counterpart.same_maths = counterpart.same_maths && !step.weighted && !step.linear;
  return counterpart;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const BaselineModule texel_module_baseline{
    find_counterpart, cv::setNumThreads};

} // namespace texel::compare
