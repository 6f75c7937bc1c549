#include "reference/functions.hpp"

#include "core/light.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel::reference {
namespace {

template <typename Change> Picture each_colour(const Picture& source, const Change& change) {
  return transform(source,
                   [&](Pixel p) { return Pixel{change(p[0]), change(p[1]), change(p[2]), p[3]}; });
}

Picture saturated(const Picture& source, double factor) {
  return transform(source, [factor](Pixel pixel) {
    const double grey = luma(pixel);
    for (std::size_t lane = 0; lane < 3; ++lane) {
      pixel[lane] = grey + (pixel[lane] - grey) * factor;
    }
    return pixel;
  });
}

Pixel over(const Pixel& top, const Pixel& opaque) {
  const double cover = std::clamp(top[3], 0.0, 1.0);
  Pixel mixed{};
  add_scaled(mixed, top, cover);
  add_scaled(mixed, opaque, 1 - cover);
  mixed[3] = 1;
  return mixed;
}

/// The 8-bit grey that leaves the most variance between the pixels up to it and those above it.
double otsu_level(const Picture& source) {
  const Depth depth = source.shape.format.depth;
  std::array<double, 256> counts{};
  for (const Pixel& pixel : source.pixels) {
    ++counts.at((grey_bin_of(pixel, depth) + (depth == Depth::u8 ? 0 : 128)) /
                (depth == Depth::u8 ? 1 : 257));
  }
  return *std::ranges::max_element(std::views::iota(0, 256), {}, [&](int level) {
    std::array<double, 2> pixels{};
    std::array<double, 2> sums{};
    for (int grey = 0; grey < 256; ++grey) {
      pixels.at(grey > level) += counts.at(grey);
      sums.at(grey > level) += counts.at(grey) * grey;
    }
    return pixels[0] * pixels[1] == 0
               ? 0
               : pixels[0] * pixels[1] * std::pow(sums[0] / pixels[0] - sums[1] / pixels[1], 2);
  });
}

Picture stretched(const Picture& source, double lowest, double highest) {
  return each_colour(source, [&](double value) {
    return highest > lowest ? (value - lowest) / (highest - lowest) : value;
  });
}

} // namespace

long bin_of(double value, Depth depth) {
  return std::lrint(std::clamp(static_cast<float>(value), 0.0F, 1.0F) *
                    (depth == Depth::u8 ? 255.0F : 65535.0F));
}

long grey_bin_of(const Pixel& pixel, Depth depth) {
  return (299 * bin_of(pixel[0], depth) + 587 * bin_of(pixel[1], depth) +
          114 * bin_of(pixel[2], depth) + 500) /
         1000;
}

Picture apply(const op::Gray& /*gray*/, Given given) {
  Picture result = saturated(given.source, 0);
  result.shape.format.channels = given.source.shape.format.has_alpha() ? 2 : 1;
  return result;
}

Picture apply(const op::Threshold& threshold, Given given) {
  const Depth depth = given.source.shape.format.depth;
  const double white = white_level(depth);
  const double limit = threshold.by_otsu ? otsu_level(given.source) + 0.5 : threshold.level;
  return each_colour(given.source, [&](double value) {
    const double level = depth == Depth::f32 ? value : std::round(value * white);
    return level * 255 > limit * white ? 1.0 : 0.0;
  });
}

Picture apply(const op::Equalize& /*equalize*/, Given given) {
  const Depth depth = given.source.shape.format.depth;
  const double last_bin = depth == Depth::u8 ? 255 : 65535;
  Picture result = given.source;
  for (std::size_t lane = 0; lane < 3; ++lane) {
    std::vector<double> at_or_below(65536);
    for (const Pixel& pixel : given.source.pixels) {
      ++at_or_below[bin_of(pixel[lane], depth)];
    }
    std::partial_sum(at_or_below.begin(), at_or_below.end(), at_or_below.begin());
    const double lowest = *std::ranges::upper_bound(at_or_below, 0.0);
    const double others = at_or_below.back() - lowest;
    for (Pixel& pixel : result.pixels) {
      const auto bin = bin_of(pixel[lane], depth);
      pixel[lane] =
          others == 0 ? static_cast<double>(bin) / last_bin : (at_or_below[bin] - lowest) / others;
    }
  }
  return result;
}

Picture apply(const op::Normalize& /*normalize*/, Given given) {
  double lowest = given.source.pixels[0][0];
  double highest = lowest;
  for (const Pixel& pixel : given.source.pixels) {
    lowest = std::min({lowest, pixel[0], pixel[1], pixel[2]});
    highest = std::max({highest, pixel[0], pixel[1], pixel[2]});
  }
  return stretched(given.source, lowest, highest);
}

Picture apply(const op::AutoLevels& levels, Given given) {
  if (levels.percent == 0) {
    return apply(op::Normalize{}, given);
  }
  const Format format = given.source.shape.format;
  std::vector<double> samples;
  for (const Pixel& pixel : given.source.pixels) {
    for (int lane = 0; lane < format.colours(); ++lane) {
      samples.push_back(static_cast<double>(bin_of(pixel.at(lane), format.depth)) /
                        static_cast<double>(bin_of(1, format.depth)));
    }
  }
  std::ranges::sort(samples);
  const auto ignored =
      static_cast<std::size_t>(levels.percent * static_cast<double>(samples.size()) / 100 + 1e-9);
  return stretched(given.source, samples[ignored], samples[samples.size() - 1 - ignored]);
}

Picture apply(const op::Flatten& /*flatten*/, Given given) {
  if (!given.source.shape.format.has_alpha()) {
    return given.source;
  }
  const auto [red, green, blue, alpha] = given.settings.background.value_or(Colour{1, 1, 1});
  const Pixel background = over({red, green, blue, alpha}, {1, 1, 1, 1});
  Picture result = transform(given.source, [&](Pixel pixel) { return over(pixel, background); });
  result.shape.format.channels = widened(given.source.shape.format, background).colours();
  return result;
}

Picture apply(const op::ToDepth& to, Given given) {
  Picture result = given.source;
  result.shape.format.depth = to.depth;
  return result;
}

Picture apply(const op::ToChannels& to, Given given) {
  const int channels = to.channels;
  Picture result = channels % 2 == 1 ? apply(op::Flatten{}, given) : given.source;
  result = channels < 3 ? apply(op::Gray{}, {result, given.settings}) : result;
  result.shape.format.channels = channels;
  return result;
}

Picture apply(const op::SwapRedBlue& /*swap*/, Given given) {
  return transform(given.source, [](Pixel p) { return Pixel{p[2], p[1], p[0], p[3]}; });
}

Picture apply(const op::Invert& /*invert*/, Given given) {
  return each_colour(given.source, [&](double value) { return 1 - value; });
}

Picture apply(const op::Gamma& gamma, Given given) {
  return each_colour(given.source,
                     [&](double value) { return std::pow(std::max(value, 0.0), 1 / gamma.value); });
}

Picture apply(const op::Brightness& brightness, Given given) {
  return each_colour(given.source, [&](double value) { return value * brightness.factor; });
}

Picture apply(const op::Contrast& contrast, Given given) {
  return each_colour(given.source,
                     [&](double value) { return std::lerp(0.5, value, contrast.factor); });
}

Picture apply(const op::Linearise& /*linearise*/, Given given) {
  return each_colour(given.source, [&](double value) { return to_light({}, value); });
}

Picture apply(const op::Delinearise& /*delinearise*/, Given given) {
  return each_colour(given.source, [&](double value) { return from_light({}, value); });
}

Picture apply(const op::Saturation& saturation, Given given) {
  return saturated(given.source, saturation.factor);
}

} // namespace texel::reference
