#include "batch/own_quality.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

// Tiles start at multiples of their side, so that they meet the encoder's blocks as before.
constexpr int tile_side = 128;
constexpr int tiles_a_side = 5;

struct SampledAxis {
  int tile = 0;
  std::vector<int> starts;

  explicit SampledAxis(int side) : tile(side > tile_side * tiles_a_side ? tile_side : side) {
    const int count = tile == side ? 1 : tiles_a_side;
    for (int i = 0; i < count; ++i) {
      starts.push_back((2 * i + 1) * (side / tile) / (2 * count) * tile);
    }
  }
  int length() const { return tile * static_cast<int>(starts.size()); }
};

/// Tiles from all over the frame, side by side; or all of a small one.
Image sample_of(Decoder& decoder) {
  const Shape shape = decoder.frame().shape;
  const SampledAxis across(shape.size.width);
  const SampledAxis down(shape.size.height);
  Image sample({{across.length(), down.length()}, shape.format});
  Image rows({{shape.size.width, down.tile}, shape.format});
  for (int top = 0, row = 0; row < std::ssize(down.starts); top += down.tile) {
    decoder.read(rows.view());
    if (top == down.starts[row]) {
      for (int column = 0; column < std::ssize(across.starts); ++column) {
        copy_pixels(
            rows.view().region({across.starts[column], 0, across.tile, down.tile}),
            sample.view().region({column * across.tile, row * down.tile, across.tile, down.tile}));
      }
      ++row;
    }
  }
  return sample;
}

} // namespace

int own_quality(Decoder decoder, const EncodeOptions& encoding, MemoryBudget& memory) {
  const Frame& source = decoder.frame();
  const Shape largest_sample{{tile_side * tiles_a_side, tile_side * tiles_a_side},
                             source.shape.format};
  const MemoryBudget::Claim claim(
      memory, decoder.memory_bytes() + largest_sample.size.height * source.shape.row_bytes() +
                  Encoder::memory_bytes(largest_sample, source.coding, encoding));
  const Image sample = sample_of(decoder);
  const double own_bytes =
      1.0 * source.coding.lossy_bytes * sample.shape().size.pixels() / source.shape.size.pixels();
  const auto spends_less = [&](int quality) {
    EncodeOptions options = encoding;
    options.quality = quality;
    Bytes file;
    Encoder encoder(Sink::to_bytes(file), decoder.format(), options);
    encoder.begin({.shape = sample.shape(), .coding = source.coding});
    encoder.write(sample.view());
    encoder.finish();
    return file.size() < own_bytes;
  };
  int low = 1;
  for (int high = 100; low < high;) {
    const int middle = (low + high) / 2;
    spends_less(middle) ? low = middle + 1 : high = middle;
  }
  return low;
}

} // namespace texel::batch
