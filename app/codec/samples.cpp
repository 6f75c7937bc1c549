#include "codec/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace texel {

MutableView view_of(void* data, Shape shape, std::size_t stride) {
  return {static_cast<std::byte*>(data), shape, static_cast<std::ptrdiff_t>(stride)};
}

void rescale_samples(MutableView rows, std::uint32_t from, std::uint32_t to) {
  if (from == to) {
    return;
  }
  with_sample_type(rows.shape.format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      for (Sample& sample : samples_of<Sample>(rows, y)) {
        sample = static_cast<Sample>(rescaled(static_cast<std::uint64_t>(sample), from, to));
      }
    }
  });
}

void swap_big_endian(std::span<std::uint8_t> samples) {
  if constexpr (std::endian::native == std::endian::little) {
    for (std::size_t i = 0; i < samples.size() / 2; ++i) {
      std::swap(samples[2 * i], samples[2 * i + 1]);
    }
  }
}

void unpremultiply(MutableView rows) {
  const Format format = rows.shape.format;
  const auto white = static_cast<std::uint64_t>(white_level(format.depth));
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      const auto row = samples_of<Sample>(rows, y);
      for (std::size_t x = 0; x < row.size(); x += format.channels) {
        const Sample alpha = row[x + format.colours()];
        for (Sample& colour : row.subspan(x, alpha > 0 ? format.colours() : 0)) {
          if constexpr (std::is_floating_point_v<Sample>) {
            colour /= alpha;
          } else {
            colour = static_cast<Sample>(rescaled(colour, alpha, white));
          }
        }
      }
    }
  });
}

void copy_leading_channels(View source, MutableView target) {
  const std::size_t step = source.shape.format.pixel_bytes();
  const std::size_t kept = target.shape.format.pixel_bytes();
  if (step == kept) {
    copy_pixels(source, target);
    return;
  }
  const auto copy = [=](auto count) {
    for (int y = 0; y < source.shape.size.height; ++y) {
      for (int x = 0; x < source.shape.size.width; ++x) {
        std::memcpy(target.row(y) + x * count, source.row(y) + x * step, count);
      }
    }
  };
  // A constant count spares the usual case a call for each pixel.
  kept == 3 ? copy(std::integral_constant<std::size_t, 3>{}) : copy(kept);
}

} // namespace texel
