#include "compare/opencv_calls.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace texel::compare {
namespace {

using In = cv::InputArray;
using Out = cv::OutputArray;
using Call = OpenCvCall;

Likeness same_if(bool same) { return same ? Likeness::same_maths : Likeness::same_work; }

/// OpenCV's filters cannot wrap round.
int border_of(const Step& step) {
  constexpr std::array borders = {cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REPLICATE,
                                  cv::BORDER_CONSTANT};
  return borders.at(std::to_underlying(step.edge));
}

cv::Size square(int radius) { return {2 * radius + 1, 2 * radius + 1}; }
double white_of(const Step& step) { return white_level(step.source.format.depth); }

Call call_for(const auto& /*other*/, const Step& /*step*/) { return {}; }

Call call_for(const op::Resize& /*resize*/, const Step& step) {
  const Size from = step.source.size;
  const Size to = step.result.size;
  const auto with = [to](const char* name, int mode, Likeness likeness) {
    return Call{name, likeness,
                [=](In in, Out out) { cv::resize(in, out, {to.width, to.height}, 0, 0, mode); }};
  };
  if (!step.is<family::Resample>()) {
    return with("resize INTER_NEAREST", cv::INTER_NEAREST, Likeness::same_work);
  }
  const Filter filter = step.as<family::Resample>().filter;
  // Its other filters do not widen, so when shrinking they skip most of the source and alias.
  if (to.width < from.width || to.height < from.height || filter == Filter::box) {
    const bool divides = from.width % to.width == 0 && from.height % to.height == 0;
    return with("resize INTER_AREA", cv::INTER_AREA,
                filter == Filter::box ? same_if(divides) : Likeness::other_work);
  }
  if (filter == Filter::bilinear) {
    return with("resize INTER_LINEAR", cv::INTER_LINEAR, Likeness::same_maths);
  }
  return filter == Filter::lanczos3
             ? with("resize INTER_LANCZOS4", cv::INTER_LANCZOS4, Likeness::same_work)
             : with("resize INTER_CUBIC", cv::INTER_CUBIC, Likeness::same_work);
}

Call call_for(const op::Affine& /*affine*/, const Step& step) {
  const auto& warp = step.as<family::Warp>();
  // Its warps keep positions in 16 bits.
  if (std::max(step.source.size.width, step.source.size.height) >= SHRT_MAX) {
    return {};
  }
  const auto [a, b, c, d, e, f] = std::get<Affine>(warp.inverse);
  // OpenCV puts a pixel's centre at its index.
  const cv::Matx23d inverse(a, b, c + (a + b - 1) / 2, d, e, f + (d + e - 1) / 2);
  const auto [red, green, blue, alpha] = warp.background;
  const cv::Scalar background = cv::Scalar(red, green, blue, alpha) * white_of(step);
  const bool widens = std::max(std::hypot(a, b), std::hypot(d, e)) > 1 + 1e-9;
  const bool is_cubic = warp.filter == Filter::bicubic;
  return {is_cubic ? "warpAffine INTER_CUBIC" : "warpAffine INTER_LINEAR",
          same_if(warp.filter == Filter::bilinear && !widens),
          [=, size = step.result.size](In in, Out out) {
            cv::warpAffine(in, out, inverse, {size.width, size.height},
                           (is_cubic ? cv::INTER_CUBIC : cv::INTER_LINEAR) | cv::WARP_INVERSE_MAP,
                           cv::BORDER_CONSTANT, background);
          }};
}

Call call_for(const op::Perspective& /*perspective*/, const Step& step) {
  const auto& warp = step.as<family::Warp>();
  const Size size = step.source.size;
  if (std::max(size.width, size.height) >= SHRT_MAX || warp.filter != Filter::bilinear) {
    return {};
  }
  const auto& map = std::get<Projection>(warp.inverse);
  const auto [a, b, c] = map.numerators[0];
  const auto [d, e, f] = map.numerators[1];
  const auto [g, h, k] = map.divisor;
  const auto shift = [](double by) { return cv::Matx33d(1, 0, by, 0, 1, by, 0, 0, 1); };
  const cv::Matx33d inverse = shift(-0.5) * cv::Matx33d(a, b, c, d, e, f, g, h, k) * shift(0.5);
  const auto [red, green, blue, alpha] = warp.background;
  const cv::Scalar background = cv::Scalar(red, green, blue, alpha) * white_of(step);
  const bool widens = warp.axes()[0].widening > 1 || warp.axes()[1].widening > 1;
  return {"warpPerspective INTER_LINEAR", same_if(!widens), [=](In in, Out out) {
            cv::warpPerspective(in, out, inverse, {size.width, size.height},
                                cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT,
                                background);
          }};
}

Call call_for(const op::Flip& flip, const Step& /*step*/) {
  return {"flip", Likeness::same_maths,
          [=](In in, Out out) { cv::flip(in, out, flip.direction == Flip::horizontal ? 1 : 0); }};
}

Call call_for(const op::Rotate& rotate, const Step& step) {
  if (step.is<family::Warp>()) {
    return call_for(op::Affine{}, step);
  }
  constexpr std::array turns = {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180,
                                cv::ROTATE_90_COUNTERCLOCKWISE};
  const int turn = turns.at((std::lround(rotate.degrees / 90) % 4 + 3) % 4);
  return {"rotate", Likeness::same_maths, [turn](In in, Out out) { cv::rotate(in, out, turn); }};
}

Call call_for(const op::Blur& blur, const Step& step) {
  return {"GaussianBlur", Likeness::same_maths,
          [=, side = square(step.as<family::Symmetric>().radius), border = border_of(step)](
              In in, Out out) { cv::GaussianBlur(in, out, side, blur.sigma, blur.sigma, border); }};
}

Call call_for(const op::Sharpen& sharpen, const Step& step) {
  return {"GaussianBlur, addWeighted", Likeness::same_work,
          [=, blur = call_for(op::Blur{sharpen.sigma}, step).run](In in, Out out) {
            blur(in, out);
            cv::addWeighted(in, 1 + sharpen.amount, out, -sharpen.amount, 0, out);
          }};
}

Call call_for(const op::Box& box, const Step& step) {
  return {"blur", Likeness::same_maths, [=, border = border_of(step)](In in, Out out) {
            cv::blur(in, out, square(box.radius), {-1, -1}, border);
          }};
}

Call folding(decltype(cv::erode)* fold, int radius, const Step& step) {
  return {step.label, Likeness::same_maths,
          [=, ones = cv::Mat(square(radius), CV_8U, 1), border = border_of(step)](In in, Out out) {
            fold(in, out, ones, {-1, -1}, 1, border, {});
          }};
}
Call call_for(const op::Erode& erode, const Step& step) {
  return folding(cv::erode, erode.radius, step);
}
Call call_for(const op::Dilate& dilate, const Step& step) {
  return folding(cv::dilate, dilate.radius, step);
}

Call call_for(const op::Median& median, const Step& step) {
  const Format format = step.source.format;
  if (format.channels == 2 || (format.depth != Depth::u8 && median.radius > 2)) {
    return {};
  }
  return {"medianBlur", same_if(step.edge == Edge::clamp),
          [=](In in, Out out) { cv::medianBlur(in, out, 2 * median.radius + 1); }};
}

Call call_for(const op::Bilateral& bilateral, const Step& step) {
  if (step.source.format.depth == Depth::u16 || step.source.format.has_alpha()) {
    return {};
  }
  const int side = 2 * step.as<family::Stencil>().radius.width + 1;
  return {"bilateralFilter", Likeness::same_work,
          [=, level = white_of(step) / 255, border = border_of(step)](In in, Out out) {
            cv::bilateralFilter(in, out, side, bilateral.sigma_colour * level,
                                bilateral.sigma_space, border);
          }};
}

Call call_for(const op::Convolve& convolve, const Step& step) {
  const cv::Mat weights =
      cv::Mat(step.maths.parameters, true).reshape(1, static_cast<int>(convolve.rows.size()));
  return {"filter2D", same_if(!step.source.format.has_alpha()),
          [=, border = border_of(step)](In in, Out out) {
            cv::filter2D(in, out, -1, weights, {-1, -1}, 0, border);
          }};
}

Call call_for(const op::Sobel& /*sobel*/, const Step& step) {
  return {"Sobel, magnitude", Likeness::same_work,
          [x = cv::Mat(), y = cv::Mat(), border = border_of(step)](In in, Out out) mutable {
            cv::Sobel(in, x, CV_32F, 1, 0, 3, 1, 0, border);
            cv::Sobel(in, y, CV_32F, 0, 1, 3, 1, 0, border);
            cv::magnitude(x, y, x);
            x.convertTo(out, in.depth());
          }};
}

Call call_for(const op::Gray& /*gray*/, const Step& step) {
  return step.source.format.channels != 3
             ? Call{}
             : Call{"cvtColor", Likeness::same_maths,
                    [](In in, Out out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); }};
}

Call call_for(const op::Invert& /*invert*/, const Step& step) {
  return step.source.format.depth == Depth::f32
             ? Call{}
             : Call{"bitwise_not", same_if(!step.source.format.has_alpha()),
                    [](In in, Out out) { cv::bitwise_not(in, out); }};
}

/// For the functions that take only 8-bit grey.
Call on_grey(const Step& step, Call call) {
  return step.source.format == Format{1} ? std::move(call) : Call{};
}

Call call_for(const op::AdaptiveThreshold& threshold, const Step& step) {
  // It rounds the mean to a whole level.
  return on_grey(step, {"adaptiveThreshold", Likeness::same_work, [=](In in, Out out) {
                          cv::adaptiveThreshold(in, out, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                                                cv::THRESH_BINARY, 2 * threshold.radius + 1,
                                                threshold.offset);
                        }});
}

Call call_for(const op::Clahe& clahe, const Step& step) {
  const Format format = step.source.format;
  return format.channels != 1 || format.depth == Depth::f32
             ? Call{}
             : Call{"CLAHE", Likeness::same_maths,
                    [equaliser = cv::createCLAHE(clahe.clip, {clahe.tiles, clahe.tiles})](
                        In in, Out out) { equaliser->apply(in, out); }};
}

Call call_for(const op::Threshold& threshold, const Step& step) {
  if (threshold.by_otsu) {
    return on_grey(step, {"threshold THRESH_OTSU", Likeness::same_maths, [](In in, Out out) {
                            cv::threshold(in, out, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
                          }});
  }
  return {"threshold", same_if(!step.source.format.has_alpha()),
          [=, white = white_of(step)](In in, Out out) {
            cv::threshold(in, out, threshold.level * white / 255, white, cv::THRESH_BINARY);
          }};
}

Call call_for(const op::Normalize& /*normalize*/, const Step& step) {
  return {"normalize", same_if(!step.source.format.has_alpha()),
          [white = white_of(step)](In in, Out out) {
            cv::Mat stretched = out.getMat();
            cv::normalize(in, stretched, 0, white, cv::NORM_MINMAX);
            stretched.copyTo(out);
          }};
}

Call call_for(const op::Equalize& /*equalize*/, const Step& step) {
  return on_grey(step, {"equalizeHist", Likeness::same_maths,
                        [](In in, Out out) { cv::equalizeHist(in, out); }});
}

Call call_for(const op::Saturation& saturation, const Step& step) {
  const cv::Matx33d grey = cv::Matx31d(1, 1, 1) * cv::Matx13d(0.299, 0.587, 0.114);
  const cv::Matx33d mix = grey * (1 - saturation.factor) + cv::Matx33d::eye() * saturation.factor;
  return step.source.format.channels != 3
             ? Call{}
             : Call{"transform", Likeness::same_maths,
                    [mix](In in, Out out) { cv::transform(in, out, mix); }};
}

Call looking_up(const Step& step, const std::function<double(double)>& function) {
  cv::Mat table(1, 256, CV_8U);
  for (int level = 0; level < 256; ++level) {
    table.at<uchar>(level) = cv::saturate_cast<uchar>(255 * function(level / 255.0));
  }
  return step.source.format.depth != Depth::u8
             ? Call{}
             : Call{"LUT", same_if(!step.source.format.has_alpha()),
                    [table](In in, Out out) { cv::LUT(in, table, out); }};
}
Call call_for(const op::Gamma& gamma, const Step& step) {
  return looking_up(step, [&](double value) { return std::pow(value, 1 / gamma.value); });
}
Call call_for(const op::Brightness& brightness, const Step& step) {
  return looking_up(step, [&](double value) { return value * brightness.factor; });
}
Call call_for(const op::Contrast& contrast, const Step& step) {
  return looking_up(step, [&](double value) { return std::lerp(0.5, value, contrast.factor); });
}

} // namespace

std::vector<OpenCvCall> opencv_calls(std::span<const SingleStep> steps, Likeness least) {
  std::vector<Call> calls;
  for (const SingleStep& single : steps) {
    const Step& step = single.step;
    if (step.label.empty()) { // It does nothing.
      return {};
    }
    Call& call = calls.emplace_back(
        std::visit([&](const auto& action) { return call_for(action, step); }, single.action));
    call.likeness = std::max(call.likeness,
                             same_if(!step.weighted && !step.linear && step.edge != Edge::repeat));
    call.result = step.result;
    if (call.function.empty() || call.likeness > least) {
      return {};
    }
  }
  return calls;
}

} // namespace texel::compare
