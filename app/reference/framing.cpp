#include "reference/functions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace texel::reference {
namespace {

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

double weight_of(Filter filter, double offset) {
  const double d = std::abs(offset);
  switch (filter) {
  case Filter::lanczos3:
    return d < 3 ? sinc(d) * sinc(d / 3) : 0;
  case Filter::bicubic:
    return d < 1   ? 1.5 * d * d * d - 2.5 * d * d + 1
           : d < 2 ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2
                   : 0;
  case Filter::mitchell:
    return (d < 1   ? 21 * d * d * d - 36 * d * d + 16
            : d < 2 ? -7 * d * d * d + 36 * d * d - 60 * d + 32
                    : 0) /
           18;
  case Filter::bilinear:
    return std::max(0.0, 1 - d);
  default:
    return offset > -0.5 && offset <= 0.5 ? 1 : 0;
  }
}

struct Tap {
  int index = 0;
  double weight = 0;
};

/// The pixels from `lowest` to `highest` that count at a position, with weights that add up to 1.
/// A box gives ties to the later pixel, and takes `tie` for the rounding error that makes one.
std::vector<Tap> taps_at(double position, double scale, Filter filter, double tie, int lowest,
                         int highest) {
  const double widening = filter == Filter::nearest || scale < 1 ? 1 : scale;
  position += filter == Filter::box || filter == Filter::nearest ? tie : 0;
  std::vector<Tap> taps;
  double total = 0;
  const int first = std::max(lowest, static_cast<int>(position - 3 * widening) - 2);
  for (int i = first; i <= highest && i < position + 3 * widening; ++i) {
    if (const double weight = weight_of(filter, (i + 0.5 - position) / widening); weight != 0) {
      taps.push_back({i, weight});
      total += weight;
    }
  }
  for (Tap& tap : taps) {
    tap.weight /= total;
  }
  return taps;
}

/// Scales the rows and lays them down as columns, so that twice scales both ways.
Picture scale_and_turn(const Picture& source, double start, double length, int pixels,
                       Filter filter) {
  filter = length == pixels && start == std::floor(start) ? Filter::nearest : filter;
  Picture turned({{source.height(), pixels}, source.shape.format});
  for (int i = 0; i < pixels; ++i) {
    const double position = start + (i + 0.5) * length / pixels;
    const auto taps = taps_at(position, length / pixels, filter, 1e-8, 0, source.width() - 1);
    for (int y = 0; y < source.height(); ++y) {
      for (const Tap& tap : taps) {
        add_scaled(turned.at(y, i), source.at(tap.index, y), tap.weight);
      }
    }
  }
  return turned;
}

Picture scale(const Picture& source, const Settings& settings, Window window, Size size) {
  const Filter filter = settings.filter.value_or(Filter::lanczos3);
  return Mixing(source.shape.format, settings).around(source, [&](const Picture& mixable) {
    return scale_and_turn(scale_and_turn(mixable, window.x, window.width, size.width, filter),
                          window.y, window.height, size.height, filter);
  });
}

Picture scale(const Picture& source, const Settings& settings, Size size) {
  return scale(source, settings, {0, 0, 1.0 * source.width(), 1.0 * source.height()}, size);
}

Pixel backdrop(const Picture& source, const Settings& settings) {
  const Format format = source.shape.format;
  const auto [red, green, blue, alpha] =
      settings.background.value_or(format.has_alpha() ? Colour{0, 0, 0, 0} : Colour{1, 1, 1, 1});
  return {red, green, blue, alpha};
}

Pixel inside_or(const Picture& source, int x, int y, const Pixel& outside) {
  return x >= 0 && y >= 0 && x < source.width() && y < source.height() ? source.at(x, y) : outside;
}

Picture cut(const Picture& source, Rect area) {
  return generate({area.size(), source.shape.format},
                  [&](int x, int y) { return source.at(area.x + x, area.y + y); });
}

Picture on_canvas(const Picture& source, const Settings& settings, int left, int top, Size size) {
  const Pixel background = backdrop(source, settings);
  return generate({size, widened(source.shape.format, background)},
                  [&](int x, int y) { return inside_or(source, x - left, y - top, background); });
}

Picture resized(Given given, const Geometry& geometry) {
  const Size own = given.source.shape.size;
  const Size asked = geometry.apply(own);
  return scale(given.source, given.settings, given.settings.enlarges ? asked : at_most(asked, own));
}

Picture mirrored(const Picture& source) {
  return generate(source.shape, [&](int x, int y) { return source.at(source.width() - 1 - x, y); });
}

Picture turned(Picture picture, long clockwise_quarters) {
  for (; clockwise_quarters % 4 != 0; --clockwise_quarters) {
    picture = generate({{picture.height(), picture.width()}, picture.shape.format},
                       [&](int x, int y) { return picture.at(y, picture.height() - 1 - x); });
  }
  return picture;
}

/// Where a point of the result lies along an axis of the source, and how fast it moves there.
struct Whereabouts {
  double position = 0;
  double scale = 1;
};

template <typename Locate>
Picture interpolate(const Picture& source, const Settings& settings, Size size,
                    const Locate& locate) {
  const Filter filter = settings.filter.value_or(Filter::bilinear);
  const Pixel background = backdrop(source, settings);
  const Format format = widened(source.shape.format, background);
  const Mixing mixing(format, settings);
  const Pixel outside = mixing.into(background);
  const auto taps = [&](Whereabouts along) {
    return taps_at(along.position, along.scale, filter, 1e-5, -(1 << 30), 1 << 30);
  };
  return mixing.around(source, [&](const Picture& mixable) {
    return generate({size, format}, [&](int x, int y) {
      const auto [across, down] = locate(x + 0.5, y + 0.5);
      const auto columns = taps(across);
      Pixel sum{};
      for (const Tap& row : taps(down)) {
        for (const Tap& column : columns) {
          add_scaled(sum, inside_or(mixable, column.index, row.index, outside),
                     row.weight * column.weight);
        }
      }
      return sum;
    });
  });
}

/// `m` is the map from source to result.
Picture warp(const Picture& source, const Settings& settings, const std::array<double, 6>& m,
             Size size) {
  const double determinant = m[0] * m[4] - m[1] * m[3];
  const auto along = [&](double position, double scale) {
    scale = std::abs(scale / determinant);
    return Whereabouts{position / determinant, scale > 1.001 ? scale : 1};
  };
  return interpolate(source, settings, size, [&](double x, double y) {
    const double dx = x - m[2];
    const double dy = y - m[5];
    return std::pair(along(m[4] * dx - m[1] * dy, std::hypot(m[4], m[1])),
                     along(m[0] * dy - m[3] * dx, std::hypot(m[0], m[3])));
  });
}

/// The columns whose detail, weighted towards their middle, is the most.
Picture most_detailed_columns(const Picture& source, int count) {
  const Format format = source.shape.format;
  const auto level = [&](int x, int y, std::size_t lane) {
    const Pixel& pixel = source.at(x, y);
    return bin_of(pixel[lane] * (lane < 3 ? pixel[3] : 1), Depth::u8);
  };
  std::vector<long> detail(source.width());
  for (int y = 1; y < source.height(); ++y) {
    for (int x = 1; x < source.width(); ++x) {
      for (std::size_t lane = format.colours() == 1 ? 2 : 0; lane < 4; ++lane) {
        detail[x] += std::abs(level(x, y, lane) - level(x - 1, y, lane)) +
                     std::abs(level(x, y, lane) - level(x, y - 1, lane));
      }
    }
  }
  const int slack = source.width() - count;
  const int left = *std::ranges::max_element(std::views::iota(0, slack + 1), {}, [&](int first) {
    long score = 0;
    for (int i = 0; i < count; ++i) {
      score += detail[first + i] * std::min(i + 1, count - i);
    }
    return std::pair(score, -std::abs(first - slack / 2));
  });
  return cut(source, {left, 0, count, source.height()});
}

Picture most_detailed(const Picture& source, Size size) {
  const auto transposed = [](const Picture& picture) { return mirrored(turned(picture, 1)); };
  return transposed(
      most_detailed_columns(transposed(most_detailed_columns(source, size.width)), size.height));
}

} // namespace

Picture apply(const op::Perspective& perspective, Given given) {
  const Size size = given.source.shape.size;
  std::array<std::array<double, 4>, 2> corners{};
  for (std::size_t i = 0; i < 8; ++i) {
    corners.at(i % 2).at(i / 2) =
        perspective.corners.at(i).of(i % 2 == 0 ? size.width : size.height);
  }
  // Heckbert's map from the unit square, whose divisor is g u + h v + 1.
  const auto& [xs, ys] = corners;
  const double bulge_x = xs[0] - xs[1] + xs[2] - xs[3];
  const double bulge_y = ys[0] - ys[1] + ys[2] - ys[3];
  const double area = (xs[1] - xs[2]) * (ys[3] - ys[2]) - (xs[3] - xs[2]) * (ys[1] - ys[2]);
  const double g = (bulge_x * (ys[3] - ys[2]) - (xs[3] - xs[2]) * bulge_y) / area;
  const double h = ((xs[1] - xs[2]) * bulge_y - bulge_x * (ys[1] - ys[2])) / area;
  return interpolate(given.source, given.settings, size, [&](double x, double y) {
    const double u = x / size.width;
    const double v = y / size.height;
    const double divisor = g * u + h * v + 1;
    const auto along = [&](const std::array<double, 4>& at) {
      const double per_u = at[1] * (g + 1) - at[0];
      const double per_v = at[3] * (h + 1) - at[0];
      const double position = (per_u * u + per_v * v + at[0]) / divisor;
      return Whereabouts{position, std::hypot((per_u - g * position) / size.width,
                                              (per_v - h * position) / size.height) /
                                       divisor};
    };
    return std::pair(along(xs), along(ys));
  });
}

Picture apply(const op::Cover& cover, Given given) {
  const Picture filled = resized(given, Geometry::of(cover.size, Geometry::Fit::cover));
  const auto [width, height] = at_most(cover.size, filled.shape.size);
  if (given.settings.gravity == Gravity::automatic) {
    return most_detailed(filled, {width, height});
  }
  const auto [x, y] = corner_for(given.settings.gravity.value_or(Gravity::centre),
                                 {filled.width() - width, filled.height() - height});
  return cut(filled, {x, y, width, height});
}

Picture apply(const op::Pad& pad, Given given) {
  const Picture inner = resized(given, Geometry::of(pad.size, Geometry::Fit::inside));
  const auto [x, y] =
      corner_for(given.settings.gravity.value_or(Gravity::centre),
                 {pad.size.width - inner.width(), pad.size.height - inner.height()});
  return on_canvas(inner, given.settings, x, y, pad.size);
}

Picture apply(const op::Zoom& zoom, Given given) {
  const double factor = zoom.factor;
  const double width = given.source.width();
  const double height = given.source.height();
  const double x = zoom.centre[0].of(given.source.width());
  const double y = zoom.centre[1].of(given.source.height());
  if (factor >= 1) {
    Window window{0, 0, width / factor, height / factor};
    window.x = std::max(0.0, std::min(x - window.width / 2, width - window.width));
    window.y = std::max(0.0, std::min(y - window.height / 2, height - window.height));
    return scale(given.source, given.settings, window, given.source.shape.size);
  }
  const Picture inner = scale(given.source, given.settings,
                              {rounded_side(width * factor), rounded_side(height * factor)});
  const double left = std::min(width / 2 - x * inner.width() / width, width - inner.width());
  const double top = std::min(height / 2 - y * inner.height() / height, height - inner.height());
  return on_canvas(inner, given.settings, std::max(0, static_cast<int>(left)),
                   std::max(0, static_cast<int>(top)), given.source.shape.size);
}

Picture apply(const op::Resample& resample, Given given) {
  return scale(given.source, given.settings, resample.window, resample.size);
}

Picture apply(const op::Crop& crop, Given given) {
  const auto [width, height] = given.source.shape.size;
  if (!crop.corner && given.settings.gravity == Gravity::automatic) {
    return most_detailed(given.source, at_most(crop.size, {width, height}));
  }
  const auto [x, y] =
      crop.corner.value_or(corner_for(given.settings.gravity.value_or(Gravity::north_west),
                                      {width - crop.size.width, height - crop.size.height}));
  const int left = std::max(0, x);
  const int top = std::max(0, y);
  return cut(given.source, {left, top, std::min(width, x + crop.size.width) - left,
                            std::min(height, y + crop.size.height) - top});
}

Picture apply(const op::Trim& trim, Given given) {
  const Picture& source = given.source;
  const auto stands_out = [&, corner = source.at(0, 0)](const Pixel& pixel) {
    const auto differs = [&](int lane) {
      return std::abs(pixel[lane] - corner[lane]) * 255 > trim.tolerance + 1e-9;
    };
    return (pixel[3] != 0 || corner[3] != 0) &&
           std::ranges::any_of(std::views::iota(0, 4), differs);
  };
  std::set<int> columns;
  std::set<int> rows;
  for (const auto [y, x] : std::views::cartesian_product(std::views::iota(0, source.height()),
                                                         std::views::iota(0, source.width()))) {
    if (stands_out(source.at(x, y))) {
      columns.insert(x);
      rows.insert(y);
    }
  }
  return rows.empty() ? source
                      : cut(source, {*columns.begin(), *rows.begin(),
                                     *columns.rbegin() + 1 - *columns.begin(),
                                     *rows.rbegin() + 1 - *rows.begin()});
}

Picture apply(const op::Flip& flip, Given given) {
  return turned(mirrored(given.source), flip.direction == Flip::horizontal ? 0 : 2);
}

Picture apply(const op::Orient& orient, Given given) {
  constexpr std::array mirrors = {false, true, false, true, true, false, true, false};
  constexpr std::array quarters = {0, 0, 2, 2, 3, 1, 1, 3};
  const int index = orient.exif - 1;
  return turned(mirrors.at(index) ? mirrored(given.source) : given.source, quarters.at(index));
}

Picture apply(const op::Rotate& rotate, Given given) {
  const double quarters = rotate.degrees / 90;
  if (quarters == std::floor(quarters)) {
    return turned(given.source, std::lround(quarters));
  }
  const double c = std::cos(quarters * std::numbers::pi / 2);
  const double s = std::sin(quarters * std::numbers::pi / 2);
  const double w = given.source.width();
  const double h = given.source.height();
  const double width = std::ceil(std::abs(w * c) + std::abs(h * s) - 1e-6);
  const double height = std::ceil(std::abs(w * s) + std::abs(h * c) - 1e-6);
  return warp(given.source, given.settings,
              {c, -s, (width - c * w + s * h) / 2, s, c, (height - s * w - c * h) / 2},
              {static_cast<int>(width), static_cast<int>(height)});
}

Picture apply(const op::Affine& affine, Given given) {
  const bool is_identity = affine.matrix == std::array<double, 6>{1, 0, 0, 0, 1, 0};
  return is_identity ? given.source
                     : warp(given.source, given.settings, affine.matrix, given.source.shape.size);
}

Picture apply(const op::Resize& resize, Given given) { return resized(given, resize.geometry); }

std::array<int, 2> corner_for(Gravity gravity, Size room, int margin) {
  const auto along = [&](int spare, std::string_view near, std::string_view far) {
    return name_of(gravity).contains(near)  ? margin
           : name_of(gravity).contains(far) ? spare - margin
                                            : spare / 2;
  };
  return {along(room.width, "west", "east"), along(room.height, "north", "south")};
}

} // namespace texel::reference
