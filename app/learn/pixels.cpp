#include "learn/pixels.hpp"

#include "samples/paint.hpp"
#include "samples/samples.hpp"

#include <random>

namespace texel::learn {
namespace {

Size tile_within(int side) { return {std::min(side, 256), std::min(side, 256)}; }

} // namespace

Image black_image(Size size) {
  Image image({size, rgba8});
  samples::fill(image.view(), {0, 0, size.width, size.height}, {0, 0, 0});
  return image;
}

Image tiled_rgba(View tile, Size size) {
  Image image = black_image(size);
  const MutableView target = image.view();
  for (int y = 0; y < size.height; ++y) {
    const std::byte* from = tile.row(y % tile.shape.size.height);
    for (int x = 0; x < size.width; ++x) {
      const int channels = tile.shape.format.channels;
      for (int channel = 0; channel < 3; ++channel) {
        target.row(y)[4 * x + channel] =
            from[x % tile.shape.size.width * channels + channel % channels];
      }
    }
  }
  return image;
}

Image tiled_scene(int side) {
  return tiled_rgba(samples::scene(tile_within(side)).view(), {side, side});
}

Image noise_image(Size size) {
  Image image({size, rgba8});
  std::generate_n(image.view().data, image.shape().bytes(),
                  [random = std::mt19937(1)] mutable { return static_cast<std::byte>(random()); });
  return image;
}

View first_tile(const Image& image) {
  const Size size = tile_within(image.shape().size.width);
  return image.view().region({0, 0, size.width, size.height});
}

double largest_gap_between(View first, View second) {
  return largest_gap(first,
                     [&](int x, int y, int channel) { return level_at(second, x, y, channel); });
}

double square_mean(View image, int x, int y, int channel, int radius) {
  int sum = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      sum += level_at(image, x + dx, y + dy, channel);
    }
  }
  return sum / std::pow(2 * radius + 1, 2);
}

} // namespace texel::learn
