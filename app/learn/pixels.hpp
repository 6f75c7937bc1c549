#pragma once

// The pictures that lessons work on, and the means to work out what should come back.

#include <texel/image.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace texel::learn {

constexpr Format rgba8{4};

/// Opaque 8-bit RGBA, as are the next two.
Image black_image(Size size);
/// Fills `size` with copies of an 8-bit grey or RGB picture.
Image tiled_rgba(View tile, Size size);
/// Copies of a rendered scene.
Image tiled_scene(int side);
/// RGBA in which every sample, alpha too, is its own, so that a slip shows. It is always the same.
Image noise_image(Size size);
/// The first copy in a `tiled_scene`, or in what was made of one.
View first_tile(const Image& image);

/// Of an 8-bit image. A place outside it reads the nearest edge.
inline int level_at(View image, int x, int y, int channel) {
  const Shape& shape = image.shape;
  const std::byte* row = image.row(std::clamp(y, 0, shape.size.height - 1));
  return std::to_integer<int>(
      row[std::clamp(x, 0, shape.size.width - 1) * shape.format.channels + channel]);
}

/// White less a colour's level; alpha as it is.
inline int inverted_level(View image, int x, int y, int channel) {
  const int level = level_at(image, x, y, channel);
  return channel < 3 ? 255 - level : level;
}

/// The furthest that any sample is from `expected(x, y, channel)`, in levels.
template <typename Expected> double largest_gap(View image, const Expected& expected) {
  double largest = 0;
  for (int y = 0; y < image.shape.size.height; ++y) {
    for (int x = 0; x < image.shape.size.width; ++x) {
      for (int channel = 0; channel < image.shape.format.channels; ++channel) {
        const double wanted = expected(x, y, channel);
        largest = std::max(largest, std::abs(level_at(image, x, y, channel) - wanted));
      }
    }
  }
  return largest;
}
double largest_gap_between(View first, View second);

/// The mean of the square of side 2 `radius` + 1 around a place.
double square_mean(View image, int x, int y, int channel, int radius);

/// The samples of an 8-bit image.
template <typename Value> std::vector<Value> samples_of(const Image& image) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(image.view().data);
  return {first, first + image.shape().bytes()};
}

/// Whole numbers from 0 to 255, in no order.
template <typename Value> std::vector<Value> noise_values(int count) {
  std::vector<Value> values = samples_of<Value>(noise_image({(count + 3) / 4, 1}));
  values.resize(count);
  return values;
}

/// The scene's green, a value from 0 to 255 for each pixel.
template <typename Value> std::vector<Value> grey_scene(int side) {
  const Image scene = tiled_scene(side);
  std::vector<Value> values(scene.shape().size.pixels());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::to_integer<std::uint8_t>(scene.view().data[4 * i + 1]);
  }
  return values;
}

/// An 8-bit picture of interleaved values from 0 to 255.
template <typename Value>
Image image_from(const std::vector<Value>& values, int width, int channels) {
  Image image({{width, static_cast<int>(values.size() / width / channels)}, {channels}});
  std::transform(values.begin(), values.end(), image.view().data, [](double value) {
    return static_cast<std::byte>(value > 0 ? std::lround(std::min(value, 255.0)) : 0);
  });
  return image;
}

} // namespace texel::learn
