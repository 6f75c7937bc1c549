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
    const double grey = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    for (std::size_t lane = 0; lane < 3; ++lane) {
      pixel[lane] = grey + (pixel[lane] - grey) * factor;
    }
    return pixel;
  });
}

Picture gray(const Picture& source, const Operation& /*operation*/) {
  Picture result = saturated(source, 0);
  result.shape.format.channels = source.shape.format.has_alpha() ? 2 : 1;
  return result;
}

Picture threshold(const Picture& source, const Operation& operation) {
  const Depth depth = source.shape.format.depth;
  const double white = white_level(depth);
  return each_colour(source, [&](double value) {
    const double level = depth == Depth::f32 ? value : std::round(value * white);
    return level * 255 > operation.numbers[0] * white ? 1.0 : 0.0;
  });
}

Picture equalize(const Picture& source, const Operation& /*operation*/) {
  const float last_bin = source.shape.format.depth == Depth::u8 ? 255 : 65535;
  const auto bin_of = [last_bin](double value) {
    return std::lrint(std::clamp(static_cast<float>(value), 0.0F, 1.0F) * last_bin);
  };
  Picture result = source;
  for (std::size_t lane = 0; lane < 3; ++lane) {
    std::vector<double> at_or_below(65536);
    for (const Pixel& pixel : source.pixels) {
      ++at_or_below[bin_of(pixel[lane])];
    }
    std::partial_sum(at_or_below.begin(), at_or_below.end(), at_or_below.begin());
    const double lowest = *std::ranges::upper_bound(at_or_below, 0.0);
    const double others = at_or_below.back() - lowest;
    for (Pixel& pixel : result.pixels) {
      const auto bin = bin_of(pixel[lane]);
      pixel[lane] =
          others == 0 ? static_cast<double>(bin) / last_bin : (at_or_below[bin] - lowest) / others;
    }
  }
  return result;
}

Picture normalize(const Picture& source, const Operation& /*operation*/) {
  double lowest = source.pixels[0][0];
  double highest = lowest;
  for (const Pixel& pixel : source.pixels) {
    lowest = std::min({lowest, pixel[0], pixel[1], pixel[2]});
    highest = std::max({highest, pixel[0], pixel[1], pixel[2]});
  }
  return each_colour(source, [&](double value) {
    return highest > lowest ? (value - lowest) / (highest - lowest) : value;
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

Picture flatten(const Picture& source, const Operation& operation) {
  if (!source.shape.format.has_alpha()) {
    return source;
  }
  const auto [red, green, blue, alpha] = operation.settings.background.value_or(Colour{1, 1, 1});
  const Pixel background = over({red, green, blue, alpha}, {1, 1, 1, 1});
  Picture result = transform(source, [&](Pixel pixel) { return over(pixel, background); });
  result.shape.format.channels = widened(source.shape.format, background).colours();
  return result;
}

Picture to_depth(const Picture& source, const Operation& operation) {
  Picture result = source;
  result.shape.format.depth = static_cast<Depth>(static_cast<int>(operation.numbers[0]));
  return result;
}

Picture to_channels(const Picture& source, const Operation& operation) {
  const int channels = static_cast<int>(operation.numbers[0]);
  Picture result = channels % 2 == 1 ? flatten(source, operation) : source;
  result = channels < 3 ? gray(result, operation) : result;
  result.shape.format.channels = channels;
  return result;
}

} // namespace

Functions pointwise_functions() {
  return {
      {"invert",
       [](const Picture& source, const Operation&) {
         return each_colour(source, [](double value) { return 1 - value; });
       }},
      {"gamma",
       [](const Picture& source, const Operation& operation) {
         return each_colour(source, [&](double value) {
           return std::pow(std::max(value, 0.0), 1 / operation.numbers[0]);
         });
       }},
      {"brightness",
       [](const Picture& source, const Operation& operation) {
         return each_colour(source, [&](double value) { return value * operation.numbers[0]; });
       }},
      {"contrast",
       [](const Picture& source, const Operation& operation) {
         return each_colour(
             source, [&](double value) { return std::lerp(0.5, value, operation.numbers[0]); });
       }},
      {"saturation",
       [](const Picture& source, const Operation& operation) {
         return saturated(source, operation.numbers[0]);
       }},
      {"linearise",
       [](const Picture& source, const Operation&) {
         return each_colour(source, [](double value) { return to_light({}, value); });
       }},
      {"delinearise",
       [](const Picture& source, const Operation&) {
         return each_colour(source, [](double light) { return from_light({}, light); });
       }},
      {"gray", gray},
      {"threshold", threshold},
      {"equalize", equalize},
      {"normalize", normalize},
      {"flatten", flatten},
      {"to-depth", to_depth},
      {"to-channels", to_channels},
  };
}

} // namespace texel::reference
