#include "compare/checker.hpp"

#include "ops/lowering.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace texel::compare {
namespace {

using reference::Picture;
using reference::Pixel;

constexpr int detail_side = 48;

double in_8_bit_levels(double error, Depth depth) { return error * 255 / white_level(depth); }

double error_at(const Picture& exact, int x, int y, const Pixel& actual) {
  const Format format = exact.shape.format;
  return in_8_bit_levels(reference::error_of(exact.at(x, y), actual, format), format.depth);
}

struct Errors {
  double largest = 0;
  double mean = 0;
  int worst_x = 0;
  int worst_y = 0;
};

Errors errors_of(const Picture& exact, View actual) {
  Errors errors;
  double sum = 0;
  for (int y = 0; y < exact.height(); ++y) {
    const Picture row(actual.rows(y, 1));
    for (int x = 0; x < exact.width(); ++x) {
      const double error = error_at(exact, x, y, row.at(x, 0));
      sum += error;
      if (error > errors.largest) {
        errors = {.largest = error, .worst_x = x, .worst_y = y};
      }
    }
  }
  errors.mean = sum / static_cast<double>(exact.shape.size.pixels());
  return errors;
}

Picture expected_of(const Engine& engine, const Pipeline& pipeline, View source) {
  return !has_users_kernel(pipeline)
             ? reference::evaluate(pipeline, source)
             : Picture(engine.run(pipeline, source, {plain_variant}).view());
}

/// Black to grey for what rounding explains, white for more, and red beyond the bound.
Pixel colour_of_error(double error, double allowed) {
  if (!is_within(error, allowed)) {
    return {1, 0.1, 0.1, 1};
  }
  return error > 0.501 ? Pixel{0.95, 0.95, 0.95, 1} : Pixel{error, error, error, 1};
}

Rect square_around(int x, int y, Size image) {
  const int width = std::min(detail_side, image.width);
  const int height = std::min(detail_side, image.height);
  return {std::clamp(x - width / 2, 0, image.width - width),
          std::clamp(y - height / 2, 0, image.height - height), width, height};
}

} // namespace

Checker::Checker(const Engine& engine, const Pipeline& pipeline, View source)
    : engine_(engine), exact_(expected_of(engine, pipeline, source)) {
  if (Operation::all_of(pipeline).size() < 2) {
    return;
  }
  Image between = Image::copy_of(source);
  for (const Pipeline& operation : pipeline.one_by_one()) {
    Picture exact = expected_of(engine, operation, between.view());
    Image rounded = reference::to_image(exact);
    links_.push_back({operation, std::exchange(between, std::move(rounded)), std::move(exact)});
  }
  stepwise_mean_error_ = errors_of(exact_, between.view()).mean;
}

std::size_t Checker::memory_bytes(const Pipeline& pipeline, Shape source) {
  return most_pixels(pipeline, source) * sizeof(Pixel) * (3 + Operation::all_of(pipeline).size());
}

Accuracy Checker::check(const Variant& variant, View result) const {
  const Depth depth = result.shape.format.depth;
  const double allowed = in_8_bit_levels(reference::error_bound(depth, variant), depth);
  const Errors whole = errors_of(exact_, result);
  if (links_.empty()) {
    return {whole.largest, whole.mean, allowed, is_within(whole.largest, allowed)};
  }
  double largest = 0;
  for (const Link& link : links_) {
    Image made(link.exact.shape);
    spoil(made);
    engine_.run(link.operation, link.source.view(), made.view(), {variant});
    largest = std::max(largest, errors_of(link.exact, made.view()).largest);
  }
  const bool joins_well =
      whole.mean <= 2 * stepwise_mean_error_ + allowed * static_cast<double>(links_.size());
  return {joins_well ? largest : whole.largest, whole.mean, allowed,
          joins_well && is_within(largest, allowed)};
}

double Checker::max_error(View result) const { return errors_of(exact_, result).largest; }

Detail Checker::detail(View result, const Accuracy& accuracy) const {
  const Errors errors = accuracy.correct
                            ? Errors{.worst_x = exact_.width() / 2, .worst_y = exact_.height() / 2}
                            : errors_of(exact_, result);
  const auto output_at = [&result](int x, int y) {
    return Picture(result.region({x, y, 1, 1})).at(0, 0);
  };
  return detail_around(
      errors.worst_x, errors.worst_y, exact_.shape.size, accuracy.allowed_error,
      [&](int x, int y) { return error_at(exact_, x, y, output_at(x, y)); }, output_at);
}

Detail detail_around(int x, int y, Size size, double allowed, const ErrorAt& error_at,
                     const std::function<Pixel(int x, int y)>& output_at) {
  const Rect area = square_around(x, y, size);
  Picture output({area.size(), {.channels = 4}});
  Picture map({area.size(), {}});
  for (int row = 0; row < area.height; ++row) {
    for (int column = 0; column < area.width; ++column) {
      map.at(column, row) = colour_of_error(error_at(area.x + column, area.y + row), allowed);
      for (double& value : output.at(column, row) = output_at(area.x + column, area.y + row)) {
        value = std::isnan(value) ? 0 : value;
      }
    }
  }
  return {area, reference::to_image(output), reference::to_image(map)};
}

void spoil(Image& image) { std::memset(image.view().data, 0x55, image.shape().bytes()); }

} // namespace texel::compare
