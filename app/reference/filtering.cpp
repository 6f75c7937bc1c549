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

Picture masked(const Picture& source, std::span<const double> mask, int width, Edge edge) {
  const int height = static_cast<int>(mask.size()) / width;
  return generate(source.shape, [&](int x, int y) {
    Pixel sum{};
    for (int i = 0; i < width * height; ++i) {
      add_scaled(sum,
                 beyond_edges(source, x + i % width - width / 2, y + i / width - height / 2, edge),
                 mask[i]);
    }
    return sum;
  });
}

/// The mean under weights that are `weight_at(dx) * weight_at(dy)`.
template <typename WeightAt>
Picture separably(const Picture& source, int radius, Edge edge, const WeightAt& weight_at) {
  std::vector<double> mask;
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    total += mask.emplace_back(weight_at(offset));
  }
  for (double& weight : mask) {
    weight /= total;
  }
  return masked(masked(source, mask, 2 * radius + 1, edge), mask, 1, edge);
}

double bell(double distance, double sigma) {
  return std::exp(-distance * distance / (2 * sigma * sigma));
}

/// `original + amount * (original - blurred)`; an amount of -1 is the blur itself.
Picture unsharp(const Picture& source, const Operation& operation, double amount) {
  const double sigma = operation.numbers[0];
  if (sigma == 0) {
    return source;
  }
  return Mixing(source.shape.format, operation).around(source, [&](const Picture& mixable) {
    const Picture blurred =
        separably(mixable, static_cast<int>(std::ceil(3 * sigma)), operation.settings.edge,
                  [sigma](int offset) { return bell(offset, sigma); });
    return generate(source.shape, [&](int x, int y) {
      Pixel sum{};
      add_scaled(sum, mixable.at(x, y), 1 + amount);
      add_scaled(sum, blurred.at(x, y), -amount);
      return sum;
    });
  });
}

Picture box(const Picture& source, const Operation& operation) {
  return Mixing(source.shape.format, operation).around(source, [&](const Picture& mixable) {
    return separably(mixable, static_cast<int>(operation.numbers[0]), operation.settings.edge,
                     [](int /*offset*/) { return 1.0; });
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

Picture median(const Picture& source, const Operation& operation) {
  const int radius = static_cast<int>(operation.numbers[0]);
  return ranked(source, {radius, radius}, operation.settings.edge, 0.5);
}

Picture extreme(const Picture& source, const Operation& operation) {
  const int radius = static_cast<int>(operation.numbers[0]);
  const double share = operation.name == "dilate" ? 1 : 0;
  const Edge edge = operation.settings.edge;
  return ranked(ranked(source, {radius, 0}, edge, share), {0, radius}, edge, share);
}

Picture bilateral(const Picture& source, const Operation& operation) {
  const Format format = source.shape.format;
  const int radius = static_cast<int>(std::ceil(1.5 * operation.numbers[0]));
  const auto distance = [format](const Pixel& a, const Pixel& b) {
    double sum = format.has_alpha() ? std::abs(a[3] - b[3]) : 0;
    for (int lane = 0; lane < format.colours(); ++lane) {
      sum += std::abs(a[lane] - b[lane]);
    }
    return 255 * sum;
  };
  return Mixing(format, operation).around(source, [&](const Picture& mixable) {
    return generate(source.shape, [&](int x, int y) {
      Pixel sum{};
      double total = 0;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          if (dx * dx + dy * dy <= radius * radius) {
            const Pixel other = beyond_edges(mixable, x + dx, y + dy, operation.settings.edge);
            const double weight = bell(std::hypot(dx, dy), operation.numbers[0]) *
                                  bell(distance(other, mixable.at(x, y)), operation.numbers[1]);
            add_scaled(sum, other, weight);
            total += weight;
          }
        }
      }
      return Pixel{sum[0] / total, sum[1] / total, sum[2] / total, sum[3] / total};
    });
  });
}

Picture sobel(const Picture& source, const Operation& operation) {
  constexpr std::array<double, 9> across = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
  constexpr std::array<double, 9> down = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
  return Mixing(source.shape.format, operation, false).around(source, [&](const Picture& mixable) {
    const Picture gx = masked(mixable, across, 3, operation.settings.edge);
    const Picture gy = masked(mixable, down, 3, operation.settings.edge);
    return generate(source.shape, [&](int x, int y) {
      const auto length = [&](int lane) {
        return std::hypot(gx.at(x, y)[lane], gy.at(x, y)[lane]);
      };
      return Pixel{length(0), length(1), length(2), source.at(x, y)[3]};
    });
  });
}

Picture convolve(const Picture& source, const Operation& operation) {
  std::vector<double> mask(operation.numbers.begin() + 2, operation.numbers.end());
  double sum = 0;
  for (const double weight : mask) {
    sum += weight;
  }
  const bool averages = std::abs(sum) > 1e-12;
  for (double& weight : mask) {
    weight /= averages ? sum : 1;
  }
  return Mixing(source.shape.format, operation, averages)
      .around(source, [&](const Picture& mixable) {
        Picture result =
            masked(mixable, mask, static_cast<int>(operation.numbers[0]), operation.settings.edge);
        for (std::size_t i = 0; i < result.pixels.size() && !averages; ++i) {
          result.pixels[i][3] = source.pixels[i][3];
        }
        return result;
      });
}

} // namespace

Functions filtering_functions() {
  return {
      {"blur", [](const Picture& source,
                  const Operation& operation) { return unsharp(source, operation, -1); }},
      {"sharpen",
       [](const Picture& source, const Operation& operation) {
         return unsharp(source, operation, operation.numbers[1]);
       }},
      {"box", box},
      {"median", median},
      {"erode", extreme},
      {"dilate", extreme},
      {"bilateral", bilateral},
      {"sobel", sobel},
      {"convolve", convolve},
  };
}

} // namespace texel::reference
