#include "reference/functions.hpp"

#include <algorithm>
#include <cmath>

namespace texel::reference {
namespace {

/// Walks back into the image, one reflection or period at a time.
int brought_inside(int index, int size, Edge edge) {
  while (index < 0 || index >= size) {
    if (edge == Edge::mirror) {
      index = index < 0 ? -1 - index : 2 * size - 1 - index;
    } else if (edge == Edge::repeat) {
      index += index < 0 ? size : -size;
    } else {
      index = index < 0 ? 0 : size - 1;
    }
  }
  return index;
}

Pixel beyond_edges(const Picture& picture, int x, int y, Edge edge) {
  const int inside_x = brought_inside(x, picture.width(), edge);
  const int inside_y = brought_inside(y, picture.height(), edge);
  return edge == Edge::zero && (inside_x != x || inside_y != y) ? Pixel{}
                                                                : picture.at(inside_x, inside_y);
}

Picture convolved(const Picture& source, std::span<const double> weights, int width, Edge edge) {
  const int height = static_cast<int>(weights.size()) / width;
  return generate(source.shape, [&](int x, int y) {
    Pixel sum{};
    for (int i = 0; i < width * height; ++i) {
      add_scaled(sum,
                 beyond_edges(source, x + i % width - width / 2, y + i / width - height / 2, edge),
                 weights[i]);
    }
    return sum;
  });
}

/// The mean under weights that are `weight_at(dx) * weight_at(dy)`.
template <typename WeightAt>
Picture separably(const Picture& source, int radius, Edge edge, const WeightAt& weight_at) {
  std::vector<double> weights;
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    total += weights.emplace_back(weight_at(offset));
  }
  for (double& weight : weights) {
    weight /= total;
  }
  return convolved(convolved(source, weights, 2 * radius + 1, edge), weights, 1, edge);
}

double bell(double distance, double sigma) {
  return std::exp(-distance * distance / (2 * sigma * sigma));
}

/// `original + amount * (original - blurred)`; an amount of -1 is the blur itself.
Picture unsharp(const Picture& source, const Settings& settings, double sigma, double amount) {
  if (sigma == 0) {
    return source;
  }
  return Mixing(source.shape.format, settings).around(source, [&](const Picture& mixable) {
    const Picture blurred =
        separably(mixable, static_cast<int>(std::ceil(3 * sigma)), settings.edge,
                  [sigma](int offset) { return bell(offset, sigma); });
    return generate(source.shape, [&](int x, int y) {
      Pixel sum{};
      add_scaled(sum, mixable.at(x, y), 1 + amount);
      add_scaled(sum, blurred.at(x, y), -amount);
      return sum;
    });
  });
}

/// The sample that is `share` of the way from the least in a rectangle to the greatest.
Picture ranked(const Picture& source, Size radius, Edge edge, double share) {
  std::vector<double> window;
  return generate(source.shape, [&](int x, int y) {
    Pixel result{};
    for (std::size_t lane = 0; lane < 4; ++lane) {
      window.clear();
      for (int dy = -radius.height; dy <= radius.height; ++dy) {
        for (int dx = -radius.width; dx <= radius.width; ++dx) {
          window.push_back(beyond_edges(source, x + dx, y + dy, edge)[lane]);
        }
      }
      const auto wanted =
          window.begin() + std::lround(share * static_cast<double>(window.size() - 1));
      std::nth_element(window.begin(), wanted, window.end());
      result[lane] = *wanted;
    }
    return result;
  });
}

Picture extreme(Given given, int radius, double share) {
  const Edge edge = given.settings.edge;
  return ranked(ranked(given.source, {radius, 0}, edge, share), {0, radius}, edge, share);
}

} // namespace

Picture apply(const op::AdaptiveThreshold& threshold, Given given) {
  const Picture means =
      separably(given.source, threshold.radius, given.settings.edge, [](int) { return 1.0; });
  return generate(given.source.shape, [&](int x, int y) {
    Pixel pixel = given.source.at(x, y);
    for (std::size_t lane = 0; lane < 3; ++lane) {
      pixel[lane] = pixel[lane] - (means.at(x, y)[lane] - threshold.offset / 255) > 2e-6 ? 1 : 0;
    }
    return pixel;
  });
}

Picture apply(const op::Box& box, Given given) {
  return Mixing(given.source.shape.format, given.settings)
      .around(given.source, [&](const Picture& mixable) {
        return separably(mixable, box.radius, given.settings.edge,
                         [](int /*offset*/) { return 1.0; });
      });
}

Picture apply(const op::Median& median, Given given) {
  return ranked(given.source, {median.radius, median.radius}, given.settings.edge, 0.5);
}

Picture apply(const op::Bilateral& bilateral, Given given) {
  const Format format = given.source.shape.format;
  const int radius = static_cast<int>(std::ceil(1.5 * bilateral.sigma_space));
  const auto distance = [format](const Pixel& a, const Pixel& b) {
    double sum = format.has_alpha() ? std::abs(a[3] - b[3]) : 0;
    for (int lane = 0; lane < format.colours(); ++lane) {
      sum += std::abs(a[lane] - b[lane]);
    }
    return 255 * sum;
  };
  return Mixing(format, given.settings).around(given.source, [&](const Picture& mixable) {
    return generate(given.source.shape, [&](int x, int y) {
      Pixel sum{};
      double total = 0;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          if (dx * dx + dy * dy <= radius * radius) {
            const Pixel other = beyond_edges(mixable, x + dx, y + dy, given.settings.edge);
            const double weight = bell(std::hypot(dx, dy), bilateral.sigma_space) *
                                  bell(distance(other, mixable.at(x, y)), bilateral.sigma_colour);
            add_scaled(sum, other, weight);
            total += weight;
          }
        }
      }
      return Pixel{sum[0] / total, sum[1] / total, sum[2] / total, sum[3] / total};
    });
  });
}

Picture apply(const op::Sobel& /*sobel*/, Given given) {
  constexpr std::array<double, 9> across = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
  constexpr std::array<double, 9> down = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
  return Mixing(given.source.shape.format, given.settings, false)
      .around(given.source, [&](const Picture& mixable) {
        const Picture gx = convolved(mixable, across, 3, given.settings.edge);
        const Picture gy = convolved(mixable, down, 3, given.settings.edge);
        return generate(given.source.shape, [&](int x, int y) {
          const auto length = [&](int lane) {
            return std::hypot(gx.at(x, y)[lane], gy.at(x, y)[lane]);
          };
          return Pixel{length(0), length(1), length(2), given.source.at(x, y)[3]};
        });
      });
}

Picture apply(const op::Convolve& convolve, Given given) {
  auto weights = convolve.rows | std::views::join | std::ranges::to<std::vector>();
  double sum = 0;
  for (const double weight : weights) {
    sum += weight;
  }
  const bool averages = std::abs(sum) > 1e-12;
  for (double& weight : weights) {
    weight /= averages ? sum : 1;
  }
  return Mixing(given.source.shape.format, given.settings, averages)
      .around(given.source, [&](const Picture& mixable) {
        Picture result = convolved(mixable, weights, static_cast<int>(convolve.rows.front().size()),
                                   given.settings.edge);
        for (std::size_t i = 0; i < result.pixels.size() && !averages; ++i) {
          result.pixels[i][3] = given.source.pixels[i][3];
        }
        return result;
      });
}

Picture apply(const op::Blur& blur, Given given) {
  return unsharp(given.source, given.settings, blur.sigma, -1);
}
Picture apply(const op::Sharpen& sharpen, Given given) {
  return unsharp(given.source, given.settings, sharpen.sigma, sharpen.amount);
}
Picture apply(const op::Erode& erode, Given given) { return extreme(given, erode.radius, 0); }
Picture apply(const op::Dilate& dilate, Given given) { return extreme(given, dilate.radius, 1); }

} // namespace texel::reference
