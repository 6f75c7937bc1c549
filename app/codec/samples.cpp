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

void expand_narrow_range(MutableView rows) {
  const Format format = rows.shape.format;
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    if constexpr (std::is_integral_v<Sample>) {
      constexpr int level = 1 << 8 * (sizeof(Sample) - 1);
      for (int y = 0; y < rows.shape.size.height; ++y) {
        const auto row = samples_of<Sample>(rows, y);
        for (std::size_t x = 0; x < row.size(); x += format.channels) {
          for (Sample& sample : row.subspan(x, format.colours())) {
            sample = rescaled(std::max(sample - 16 * level, 0), 219 * level,
                              std::numeric_limits<Sample>::max());
          }
        }
      }
    }
  });
}

void widen_to_floats(View samples, MutableView floats) {
  const auto white = static_cast<float>(white_level(samples.shape.format.depth));
  with_sample_type(samples.shape.format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < samples.shape.size.height; ++y) {
      const auto in_place = samples_of<Sample>(samples, y);
      const std::vector<Sample> row(in_place.begin(), in_place.end());
      std::ranges::transform(row, samples_of<float>(floats, y).begin(),
                             [=](Sample sample) { return sample / white; });
    }
  });
}

void append_packed(Bytes& packed, View row, int bits, std::uint32_t maximum) {
  const std::size_t start = packed.size();
  packed.resize(start +
                (std::size_t{1} * row.shape.size.width * row.shape.format.channels * bits + 7) / 8);
  std::uint8_t* next = &packed[start];
  with_sample_type(row.shape.format.depth, [&]<typename Sample>(Sample) {
    if constexpr (std::is_integral_v<Sample>) {
      constexpr std::uint32_t white = std::numeric_limits<Sample>::max();
      const std::uint32_t scale = maximum != 0 ? maximum : white;
      std::uint32_t held = 0;
      int count = 0;
      for (const Sample sample : samples_of<Sample>(row, 0)) {
        held = held << bits | ((sample * scale + white / 2) / white & ((1U << bits) - 1));
        for (count += bits; count >= 8; count -= 8) {
          *next++ = held >> (count - 8);
        }
      }
      if (count > 0) {
        *next = held << (8 - count);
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
  const int colours = format.channels - 1; // Four, for CMYK.
  const auto white = static_cast<std::uint64_t>(white_level(format.depth));
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      const auto row = samples_of<Sample>(rows, y);
      for (std::size_t x = 0; x < row.size(); x += format.channels) {
        Sample& alpha = row[x + colours];
        if constexpr (std::is_floating_point_v<Sample>) {
          const auto shines = [](Sample colour) { return colour != 0; };
          if (alpha < alpha_of_glow && std::ranges::any_of(row.subspan(x, colours), shines)) {
            alpha = alpha_of_glow;
          }
        }
        for (Sample& colour : row.subspan(x, alpha > 0 ? colours : 0)) {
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

void copy_channel(View from, int source, MutableView to, int target) {
  with_sample_type(to.shape.format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < to.shape.size.height; ++y) {
      const Sample* next = samples_of<Sample>(from, y).data() + source;
      const auto row = samples_of<Sample>(to, y);
      for (std::size_t i = target; i < row.size();
           i += to.shape.format.channels, next += from.shape.format.channels) {
        row[i] = *next;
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
