#pragma once

// Runs pipelines on cv::Mat. It is all in this header, so texel itself does not link OpenCV.

#include <texel/texel.hpp>

#include <opencv2/core.hpp>

namespace texel {

/// Such as CV_8UC3.
inline int opencv_type(Format format) {
  constexpr std::array depths = {CV_8U, CV_16U, CV_32F};
  return CV_MAKETYPE(depths.at(static_cast<std::size_t>(format.depth)), format.channels);
}

/// A Mat that shares the view's pixels, in whatever order they are. The stride must be positive.
inline cv::Mat mat_over(View pixels) {
  return {pixels.shape.size.height, pixels.shape.size.width, opencv_type(pixels.shape.format),
          const_cast<std::byte*>(pixels.data), static_cast<std::size_t>(pixels.stride)};
}

/// A view of the Mat's own pixels, which are taken to be in OpenCV's BGR order.
inline MutableView view_of(const cv::Mat& image) {
  if (image.empty() || image.dims != 2) {
    throw Error("the cv::Mat must have two dimensions and at least one pixel");
  }
  const int depth = image.depth();
  if ((depth != CV_8U && depth != CV_16U && depth != CV_32F) || image.channels() > 4) {
    throw Error("the cv::Mat is " + cv::typeToString(image.type()) +
                ", but must have 1 to 4 channels of CV_8U, CV_16U or CV_32F");
  }
  const Format format{image.channels(),
                      depth == CV_8U    ? Depth::u8
                      : depth == CV_16U ? Depth::u16
                                        : Depth::f32,
                      true};
  return {reinterpret_cast<std::byte*>(image.data),
          {{image.cols, image.rows}, format},
          static_cast<std::ptrdiff_t>(image.step[0])};
}

/// Either Mat may be a region of a larger one, and both may be the same. `result` keeps its memory
/// if it already has the right size and type. Edges are those of the region, not of its parent.
inline void apply(const Engine& engine, const Pipeline& pipeline, const cv::Mat& source,
                  cv::Mat& result, const RunOptions& options = {}) {
  const View pixels = view_of(source);
  const auto [size, format] = engine.result_shape(pipeline, pixels, options);
  // A second handle, so that an error leaves `result` as it was and `source` outlives the run.
  cv::Mat target = result;
  target.create(size.height, size.width, opencv_type(format));
  engine.run(pipeline, pixels, view_of(target), options);
  result = target;
}

} // namespace texel
