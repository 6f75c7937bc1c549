#include "core/sample_type.hpp"
#include "reference/reference.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace texel::reference {
namespace {

/// The place in a Pixel of a stored channel.
std::size_t lane_of(int channel, Format format) {
  if (channel == format.colours()) {
    return 3;
  }
  return format.bgr && format.colours() == 3 ? 2 - channel : channel;
}

} // namespace

Picture::Picture(View view) : Picture(view.shape) {
  const Format format = shape.format;
  with_sample_type(format.depth, [&](auto sample) {
    for (int y = 0; y < height(); ++y) {
      const std::byte* next = view.row(y);
      for (int x = 0; x < width(); ++x) {
        Pixel& pixel = at(x, y) = {0, 0, 0, 1};
        for (int channel = 0; channel < format.channels; ++channel, next += sizeof sample) {
          std::memcpy(&sample, next, sizeof sample);
          pixel[lane_of(channel, format)] = sample / white_level(format.depth);
        }
        if (format.colours() == 1) {
          pixel[1] = pixel[2] = pixel[0];
        }
      }
    }
  });
}

Image to_image(const Picture& picture) {
  Image image(picture.shape);
  const Format format = picture.shape.format;
  const double white = white_level(format.depth);
  with_sample_type(format.depth, [&](auto sample) {
    std::byte* next = image.view().data;
    for (const Pixel& pixel : picture.pixels) {
      for (int channel = 0; channel < format.channels; ++channel, next += sizeof sample) {
        const double value = pixel[lane_of(channel, format)];
        sample = static_cast<decltype(sample)>(
            format.depth == Depth::f32 ? value : std::round(std::clamp(value, 0.0, 1.0) * white));
        std::memcpy(next, &sample, sizeof sample);
      }
    }
  });
  return image;
}

double error_of(const Pixel& exact, const Pixel& actual, Format format) {
  const double visibility = std::clamp(exact[3] * (format.depth == Depth::u8 ? 255 : 16), 0.0, 1.0);
  double largest = 0;
  for (std::size_t lane = 0; lane < 4; ++lane) {
    const double error =
        std::abs(exact[lane] - actual[lane]) / std::max(1.0, std::abs(exact[lane]));
    if (std::isnan(error)) {
      return std::numeric_limits<double>::infinity();
    }
    largest = std::max(largest, lane < 3 ? error * visibility : error);
  }
  return largest * white_level(format.depth);
}

double largest_error(const Picture& exact, View actual) {
  if (exact.shape != actual.shape) {
    throw Error("the result is " + to_string(actual.shape.size) + " " +
                to_string(actual.shape.format) + " but should be " + to_string(exact.shape.size) +
                " " + to_string(exact.shape.format));
  }
  double largest = 0;
  for (int y = 0; y < exact.height(); ++y) {
    const Picture row(actual.rows(y, 1));
    for (int x = 0; x < exact.width(); ++x) {
      largest = std::max(largest, error_of(exact.at(x, y), row.at(x, 0), exact.shape.format));
    }
  }
  return largest;
}

double error_bound(Depth depth, const Variant& variant) {
  constexpr std::array exact = {1.0, 2.0, 1e-5};
  double bound = exact.at(static_cast<std::size_t>(depth));
  if (variant.layout == Layout::image_half && depth != Depth::u8) {
    bound += white_level(depth) / 128; // Eleven bits, through a filter that may gain eightfold.
  }
  if (variant.sampling == Sampling::sampler) {
    bound += white_level(depth) / 128; // Hardware keeps eight bits of each of two weights.
  }
  return bound;
}

} // namespace texel::reference
