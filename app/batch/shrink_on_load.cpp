#include "batch/shrink_on_load.hpp"

#include "batch/job.hpp"
#include "core/orientation.hpp"

namespace texel::batch {
namespace {

// Below this, the blur of the decoder's averaging is too slight to be worth two more taps.
constexpr int least_sharpened_reduction = 4;

/// Where a part of the upright image lies in the stored one.
Window stored_window(Window window, Size stored, int orientation) {
  const auto [backwards_x, backwards_y, transposes] = orientation_of(orientation);
  if (transposes) {
    window = {window.y, window.x, window.height, window.width};
  }
  window.x = backwards_x ? stored.width - window.x - window.width : window.x;
  window.y = backwards_y ? stored.height - window.y - window.height : window.y;
  return window;
}

} // namespace

Pipeline ShrinkOnLoad::pipeline(int reduction, double scale_x, double scale_y, Size step) const {
  // On an odd side the last chroma sample reaches past the image.
  Window window = scale_.window;
  const Size size = chroma_size(scale_.size, step);
  window.width *= 1.0 * step.width * size.width / scale_.size.width;
  window.height *= 1.0 * step.height * size.height / scale_.size.height;
  const Window stored = stored_window(window, stored_size_, orientation_);
  // The point that the decoder's shrinking leaves in place: the first pixel's centre, or its
  // corner.
  const double pivot = reducer_ == Reducer::wavelet ? 0.5 : 0;
  const op::Resample shrink{
      {pivot + (stored.x - pivot) * scale_x, pivot + (stored.y - pivot) * scale_y,
       stored.width * scale_x, stored.height * scale_y},
      orientation_of(orientation_).transposes ? Size{size.height, size.width} : size,
      reducer_ == Reducer::average && reduction >= least_sharpened_reduction ? reduction : 1};
  return pipeline_of(shrink, scale_.settings).then(turning(orientation_));
}

} // namespace texel::batch
