// OpenCV's nearest call for each operation. It ignores alpha, which spares it work that texel does.

#include "opencv_calls.hpp"

#include "ops/step.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <map>

namespace texel::bench {
namespace {

using In = cv::InputArray;
using Out = cv::OutputArray;

Call scaling(const Step& step, Size from) {
  const cv::Size size(step.result.size.width, step.result.size.height);
  const std::map<Filter, int> flags = {{Filter::nearest, cv::INTER_NEAREST},
                                       {Filter::bilinear, cv::INTER_LINEAR},
                                       {Filter::bicubic, cv::INTER_CUBIC},
                                       {Filter::lanczos3, cv::INTER_LANCZOS4},
                                       {Filter::box, cv::INTER_AREA}};
  // Its filters do not widen, so when shrinking they skip most of the source and alias.
  const bool aliases =
      size.width < from.width && step.filter != Filter::box && step.filter != Filter::nearest;
  if (aliases || !flags.contains(step.filter)) {
    return {};
  }
  return [size, flag = flags.at(step.filter)](In in, Out out) {
    cv::resize(in, out, size, 0, 0, flag);
  };
}

Call warping(const Step& step) {
  const cv::Matx23d inverse(step.inverse.data());
  const int flags =
      cv::WARP_INVERSE_MAP | (step.filter == Filter::bicubic ? cv::INTER_CUBIC : cv::INTER_LINEAR);
  return [inverse, flags, size = step.result.size](In in, Out out) {
    cv::warpAffine(in, out, inverse, {size.width, size.height}, flags, cv::BORDER_CONSTANT,
                   cv::Scalar());
  };
}

Call filtering(const Operation& operation, const Step& step, Format format) {
  constexpr int edge = cv::BORDER_REPLICATE;
  const cv::Size side(2 * step.radius.width + 1, 2 * step.radius.height + 1);
  const std::vector<double>& n = operation.numbers;
  const double white = white_level(format.depth);
  const std::string& name = operation.name;
  if (name == "blur") {
    return [=](In in, Out out) { cv::GaussianBlur(in, out, side, n[0], n[0], edge); };
  }
  if (name == "sharpen") {
    return [=](In in, Out out) {
      cv::GaussianBlur(in, out, side, n[0], n[0], edge);
      cv::addWeighted(in, 1 + n[1], out, -n[1], 0, out);
    };
  }
  if (name == "box") {
    return [=](In in, Out out) { cv::blur(in, out, side, {-1, -1}, edge); };
  }
  if (name == "median" && (format.depth == Depth::u8 || side.width <= 5)) {
    return [=](In in, Out out) { cv::medianBlur(in, out, side.width); };
  }
  if (name == "erode" || name == "dilate") {
    return [=, square = cv::Mat(side, CV_8U, 1)](In in, Out out) {
      cv::morphologyEx(in, out, name == "erode" ? cv::MORPH_ERODE : cv::MORPH_DILATE, square,
                       {-1, -1}, 1, edge);
    };
  }
  if (name == "bilateral" && format.depth != Depth::u16 && !format.has_alpha()) {
    return [=](In in, Out out) {
      cv::bilateralFilter(in, out, side.width, n[1] * white / 255, n[0], edge);
    };
  }
  if (name == "convolve") {
    return [mask = cv::Mat(step.parameters, true).reshape(1, side.height)](In in, Out out) {
      cv::filter2D(in, out, -1, mask, {-1, -1}, 0, edge);
    };
  }
  if (name == "sobel") {
    return [gx = cv::Mat(), gy = cv::Mat()](In in, Out out) mutable {
      cv::Sobel(in, gx, CV_32F, 1, 0, 3, 1, 0, edge);
      cv::Sobel(in, gy, CV_32F, 0, 1, 3, 1, 0, edge);
      cv::magnitude(gx, gy, gx);
      gx.convertTo(out, in.depth());
    };
  }
  return {};
}

Call per_pixel(const Operation& operation, Format format) {
  const std::vector<double>& n = operation.numbers;
  const double white = white_level(format.depth);
  const std::string& name = operation.name;
  if (name == "gray" && format.channels == 3) {
    return [](In in, Out out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); };
  }
  if (name == "invert" && format.depth != Depth::f32) {
    return [](In in, Out out) { cv::bitwise_not(in, out); };
  }
  if (name == "threshold") {
    return [=](In in, Out out) {
      cv::threshold(in, out, n[0] * white / 255, white, cv::THRESH_BINARY);
    };
  }
  if (name == "normalize") {
    return [=](In in, Out out) {
      cv::Mat stretched = out.getMat();
      cv::normalize(in, stretched, 0, white, cv::NORM_MINMAX);
      stretched.copyTo(out);
    };
  }
  if (name == "equalize" && format == Format{1, Depth::u8}) {
    return [](In in, Out out) { cv::equalizeHist(in, out); };
  }
  if (name == "saturation" && format.channels == 3) {
    const cv::Matx33d grey = cv::Matx31d(1, 1, 1) * cv::Matx13d(0.299, 0.587, 0.114);
    return [mix = grey * (1 - n[0]) + cv::Matx33d::eye() * n[0]](In in, Out out) {
      cv::transform(in, out, mix);
    };
  }
  if ((name == "gamma" || name == "brightness" || name == "contrast") &&
      format.depth == Depth::u8) {
    cv::Mat table(1, 256, CV_8U);
    for (int level = 0; level < 256; ++level) {
      table.at<uchar>(level) = cv::saturate_cast<uchar>(
          name == "gamma" ? 255 * std::pow(level / 255.0, 1 / n[0])
                          : std::lerp(name == "contrast" ? 127.5 : 0, level, n[0]));
    }
    return [table](In in, Out out) { cv::LUT(in, table, out); };
  }
  return {};
}

Call call_for(const Operation& operation, const Step& step, Shape from) {
  if (operation.name == "resize") {
    return scaling(step, from.size);
  }
  if (operation.name == "flip") {
    return [code = operation.numbers[0] == 0 ? 1 : 0](In in, Out out) { cv::flip(in, out, code); };
  }
  if (operation.name == "rotate" && operation.numbers[0] == 90) {
    return [](In in, Out out) { cv::rotate(in, out, cv::ROTATE_90_CLOCKWISE); };
  }
  if (step.family == Family::warp) {
    return warping(step);
  }
  return step.family == Family::point ? per_pixel(operation, from.format)
                                      : filtering(operation, step, from.format);
}

} // namespace

std::vector<Call> calls_for(const Pipeline& pipeline, Shape shape) {
  const Steps steps = lower(pipeline, shape);
  std::vector<Call> calls;
  for (std::size_t i = 0; i < steps.size() && steps.size() == pipeline.operations().size(); ++i) {
    if (!calls.emplace_back(call_for(pipeline.operations()[i], steps[i], shape))) {
      return {};
    }
    shape = steps[i].result;
  }
  return calls;
}

} // namespace texel::bench
