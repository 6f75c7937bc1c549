#include "core/text.hpp"
#include "ops/geometry.hpp"
#include "reference/functions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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
                       Filter filter, double averaged) {
  filter = length == pixels && start == std::floor(start) ? Filter::nearest : filter;
  const bool shrinks = length > pixels && filter != Filter::nearest;
  const double droop = shrinks ? (1 - std::pow(averaged, -2)) / 24 : 0;
  Picture turned({{source.height(), pixels}, source.shape.format});
  for (int i = 0; i < pixels; ++i) {
    const double position = start + (i + 0.5) * length / pixels;
    const auto taps = taps_at(position, length / pixels, filter, 1e-8, 0, source.width() - 1);
    for (int y = 0; y < source.height(); ++y) {
      for (const Tap& tap : taps) {
        add_scaled(turned.at(y, i), source.at(tap.index, y), tap.weight * (1 + 2 * droop));
        for (const int beside : {tap.index - 1, tap.index + 1}) {
          add_scaled(turned.at(y, i), source.at(std::clamp(beside, 0, source.width() - 1), y),
                     -tap.weight * droop);
        }
      }
    }
  }
  return turned;
}

Picture scale(const Picture& source, const Operation& operation, Window window, Size size,
              double averaged = 1) {
  const Filter filter = operation.settings.filter.value_or(Filter::lanczos3);
  return Mixing(source.shape.format, operation).around(source, [&](const Picture& mixable) {
    return scale_and_turn(
        scale_and_turn(mixable, window.x, window.width, size.width, filter, averaged), window.y,
        window.height, size.height, filter, averaged);
  });
}

Picture scale(const Picture& source, const Operation& operation, Size size) {
  return scale(source, operation, {0, 0, 1.0 * source.width(), 1.0 * source.height()}, size);
}

Pixel backdrop(const Picture& source, const Operation& operation) {
  const Format format = source.shape.format;
  const auto [red, green, blue, alpha] = operation.settings.background.value_or(
      format.has_alpha() ? Colour{0, 0, 0, 0} : Colour{1, 1, 1, 1});
  return {red, green, blue, alpha};
}

Pixel inside_or(const Picture& source, int x, int y, const Pixel& outside) {
  return x >= 0 && y >= 0 && x < source.width() && y < source.height() ? source.at(x, y) : outside;
}

Picture cut(const Picture& source, Rect area) {
  return generate({area.size(), source.shape.format},
                  [&](int x, int y) { return source.at(area.x + x, area.y + y); });
}

Picture on_canvas(const Picture& source, const Operation& operation, int left, int top, Size size) {
  const Pixel background = backdrop(source, operation);
  return generate({size, widened(source.shape.format, background)},
                  [&](int x, int y) { return inside_or(source, x - left, y - top, background); });
}

int whole_number(const Operation& operation, std::size_t index) {
  return static_cast<int>(operation.numbers[index]);
}

Picture resized(const Picture& source, const Operation& operation, const std::string& suffix) {
  return scale(source, operation,
               parse_geometry(operation.argument + suffix).value().apply(source.shape.size));
}

Picture cover(const Picture& source, const Operation& operation) {
  const Picture filled = resized(source, operation, "^");
  const int width = whole_number(operation, 0);
  const int height = whole_number(operation, 1);
  return cut(filled, {(filled.width() - width) / 2, (filled.height() - height) / 2, width, height});
}

Picture pad(const Picture& source, const Operation& operation) {
  const Picture inner = resized(source, operation, "");
  const Size size{whole_number(operation, 0), whole_number(operation, 1)};
  return on_canvas(inner, operation, (size.width - inner.width()) / 2,
                   (size.height - inner.height()) / 2, size);
}

Picture zoom(const Picture& source, const Operation& operation) {
  const double factor = operation.numbers[0];
  const double width = source.width();
  const double height = source.height();
  const double x = operation.numbers[1] + operation.numbers[2] * width;
  const double y = operation.numbers[3] + operation.numbers[4] * height;
  if (factor >= 1) {
    Window window{0, 0, width / factor, height / factor};
    window.x = std::max(0.0, std::min(x - window.width / 2, width - window.width));
    window.y = std::max(0.0, std::min(y - window.height / 2, height - window.height));
    return scale(source, operation, window, source.shape.size);
  }
  const Picture inner =
      scale(source, operation, {rounded_side(width * factor), rounded_side(height * factor)});
  const double left = std::min(width / 2 - x * inner.width() / width, width - inner.width());
  const double top = std::min(height / 2 - y * inner.height() / height, height - inner.height());
  return on_canvas(inner, operation, std::max(0, static_cast<int>(left)),
                   std::max(0, static_cast<int>(top)), source.shape.size);
}

Picture resample(const Picture& source, const Operation& operation) {
  const std::vector<double>& n = operation.numbers;
  return scale(source, operation, {n[0], n[1], n[2], n[3]},
               {whole_number(operation, 4), whole_number(operation, 5)}, n[6]);
}

Picture crop(const Picture& source, const Operation& operation) {
  const int left = std::max(0, whole_number(operation, 0));
  const int top = std::max(0, whole_number(operation, 1));
  const int right =
      std::min(source.width(), whole_number(operation, 0) + whole_number(operation, 2));
  const int bottom =
      std::min(source.height(), whole_number(operation, 1) + whole_number(operation, 3));
  return cut(source, {left, top, right - left, bottom - top});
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

Picture flip(const Picture& source, const Operation& operation) {
  return turned(mirrored(source), operation.numbers[0] == 0 ? 0 : 2);
}

Picture orient(const Picture& source, const Operation& operation) {
  constexpr std::array mirrors = {false, true, false, true, true, false, true, false};
  constexpr std::array quarters = {0, 0, 2, 2, 3, 1, 1, 3};
  const int index = whole_number(operation, 0) - 1;
  return turned(mirrors.at(index) ? mirrored(source) : source, quarters.at(index));
}

/// `m` is the map from source to result.
Picture warp(const Picture& source, const Operation& operation, const std::vector<double>& m,
             Size size) {
  const Filter filter = operation.settings.filter.value_or(Filter::bilinear);
  const Pixel background = backdrop(source, operation);
  const Format format = widened(source.shape.format, background);
  const Mixing mixing(format, operation);
  const Pixel outside = mixing.into(background);
  const double determinant = m[0] * m[4] - m[1] * m[3];
  const auto taps = [&](double position, double scale) {
    scale = std::abs(scale / determinant);
    return taps_at(position / determinant, scale > 1.001 ? scale : 1, filter, 1e-5, -(1 << 30),
                   1 << 30);
  };
  return mixing.around(source, [&](const Picture& mixable) {
    return generate({size, format}, [&](int x, int y) {
      const double dx = x + 0.5 - m[2];
      const double dy = y + 0.5 - m[5];
      const auto columns = taps(m[4] * dx - m[1] * dy, std::hypot(m[4], m[1]));
      Pixel sum{};
      for (const Tap& row : taps(m[0] * dy - m[3] * dx, std::hypot(m[0], m[3]))) {
        for (const Tap& column : columns) {
          add_scaled(sum, inside_or(mixable, column.index, row.index, outside),
                     row.weight * column.weight);
        }
      }
      return sum;
    });
  });
}

Picture rotate(const Picture& source, const Operation& operation) {
  const double quarters = operation.numbers[0] / 90;
  if (quarters == std::floor(quarters)) {
    return turned(source, std::lround(quarters));
  }
  const double c = std::cos(quarters * std::numbers::pi / 2);
  const double s = std::sin(quarters * std::numbers::pi / 2);
  const double w = source.width();
  const double h = source.height();
  const double width = std::ceil(std::abs(w * c) + std::abs(h * s) - 1e-6);
  const double height = std::ceil(std::abs(w * s) + std::abs(h * c) - 1e-6);
  return warp(source, operation,
              {c, -s, (width - c * w + s * h) / 2, s, c, (height - s * w - c * h) / 2},
              {static_cast<int>(width), static_cast<int>(height)});
}

Picture affine(const Picture& source, const Operation& operation) {
  std::vector<double> matrix;
  for (const std::string_view value : split(operation.argument, ',')) {
    matrix.push_back(parse_number(value).value());
  }
  const bool is_identity = matrix == std::vector<double>{1, 0, 0, 0, 1, 0};
  return is_identity ? source : warp(source, operation, matrix, source.shape.size);
}

} // namespace

Functions framing_functions() {
  return {
      {"resize", [](const Picture& source,
                    const Operation& operation) { return resized(source, operation, ""); }},
      {"cover", cover},
      {"pad", pad},
      {"zoom", zoom},
      {"resample", resample},
      {"crop", crop},
      {"flip", flip},
      {"orient", orient},
      {"rotate", rotate},
      {"affine", affine},
  };
}

} // namespace texel::reference
