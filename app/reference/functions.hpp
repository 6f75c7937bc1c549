#pragma once

#include "ops/operation.hpp"
#include "reference/reference.hpp"

namespace texel::reference {

/// What an operation is applied to.
struct Given {
  const Picture& source;
  const Settings& settings;
};

// In framing.cpp.
Picture apply(const op::Resize&, Given given);
Picture apply(const op::Cover&, Given given);
Picture apply(const op::Pad&, Given given);
Picture apply(const op::Zoom&, Given given);
Picture apply(const op::Resample&, Given given);
Picture apply(const op::Crop&, Given given);
Picture apply(const op::Trim&, Given given);
Picture apply(const op::Rotate&, Given given);
Picture apply(const op::Flip&, Given given);
Picture apply(const op::Orient&, Given given);
Picture apply(const op::Affine&, Given given);
Picture apply(const op::Perspective&, Given given);
// In filtering.cpp.
Picture apply(const op::Blur&, Given given);
Picture apply(const op::Sharpen&, Given given);
Picture apply(const op::Box&, Given given);
Picture apply(const op::Median&, Given given);
Picture apply(const op::Erode&, Given given);
Picture apply(const op::Dilate&, Given given);
Picture apply(const op::Bilateral&, Given given);
Picture apply(const op::Sobel&, Given given);
Picture apply(const op::Convolve&, Given given);
Picture apply(const op::AdaptiveThreshold&, Given given);
// In pointwise.cpp.
Picture apply(const op::Gray&, Given given);
Picture apply(const op::Invert&, Given given);
Picture apply(const op::Gamma&, Given given);
Picture apply(const op::Brightness&, Given given);
Picture apply(const op::Contrast&, Given given);
Picture apply(const op::Saturation&, Given given);
Picture apply(const op::Threshold&, Given given);
Picture apply(const op::Equalize&, Given given);
Picture apply(const op::Normalize&, Given given);
Picture apply(const op::AutoLevels&, Given given);
Picture apply(const op::Flatten&, Given given);
Picture apply(const op::Linearise&, Given given);
Picture apply(const op::Delinearise&, Given given);
Picture apply(const op::ToDepth&, Given given);
Picture apply(const op::ToChannels&, Given given);
Picture apply(const op::SwapRedBlue&, Given given);
// In lookup.cpp.
Picture apply(const op::Clahe&, Given given);
Picture apply(const op::Lut&, Given given);
// In blending.cpp.
Picture apply(const op::Overlay&, Given given);
Picture apply(const op::Mask&, Given given);

/// Where the gravity puts something in a frame that has so much more room, less a margin.
std::array<int, 2> corner_for(Gravity gravity, Size room, int margin = 0);

/// A picture whose pixels are `pixel_at(x, y)`.
template <typename PixelAt> Picture generate(Shape shape, const PixelAt& pixel_at) {
  Picture picture(shape);
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      picture.at(x, y) = pixel_at(x, y);
    }
  }
  return picture;
}

/// A picture whose pixels are `change(pixel)`.
template <typename Change> Picture transform(Picture picture, const Change& change) {
  for (Pixel& pixel : picture.pixels) {
    pixel = change(pixel);
  }
  return picture;
}

inline void add_scaled(Pixel& sum, const Pixel& pixel, double weight) {
  for (std::size_t lane = 0; lane < 4; ++lane) {
    sum[lane] += weight * pixel[lane];
  }
}

/// The space in which a filter mixes pixels.
struct Mixing {
  bool weighted = false;
  bool linear = false;
  TransferCurve curve;

  Mixing(Format format, const Settings& settings, bool averages = true)
      : weighted(averages && format.has_alpha()), linear(settings.linear), curve(settings.curve) {}

  Pixel into(Pixel pixel) const;
  Pixel out_of(Pixel pixel) const;

  template <typename Filter> Picture around(const Picture& source, const Filter& filter) const {
    return transform(filter(transform(source, [this](Pixel pixel) { return into(pixel); })),
                     [this](Pixel pixel) { return out_of(pixel); });
  }
};

/// The nearest of 256 levels at 8 bits, and else of 65536.
long bin_of(double value, Depth depth);
/// The same of the pixel's grey, with halves rounded up.
long grey_bin_of(const Pixel& pixel, Depth depth);
inline double luma(const Pixel& pixel) {
  return 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
}

/// With only the values that its format can hold.
Picture clipped(Picture picture);

/// The format once it has had to hold the colour.
Format widened(Format format, const Pixel& colour);

} // namespace texel::reference
