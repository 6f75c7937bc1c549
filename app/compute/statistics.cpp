// What an engine can tell about images, as opposed to what it does to them.

#include "compute/engine_state.hpp"

#include <fmt/core.h>

#include <cmath>

namespace texel {
namespace {

using Range = std::array<float, 12>;
// Where each of a range's four channels starts.
constexpr std::size_t minima_at = 0;
constexpr std::size_t maxima_at = 4;
constexpr std::size_t sums_at = 8;

/// A float counts this many pixels exactly, and their errors take 48 MiB.
constexpr std::int64_t most_pixels_compared = 1 << 22;

/// Adds the pixels of `rows`, which start at row `top`, to the bounds of those that differ from
/// `corner`.
void extend_bounds(const Call& call, View rows, int top, View corner, double tolerance,
                   std::optional<Rect>& bounds) {
  divide_until(whole_of(rows.shape.size), [&](Rect area) {
    const auto loaded =
        call.load(std::bind_front(plan_bounds, Shape{area.size(), rows.shape.format}, tolerance));
    const cl::Buffer measured =
        loaded ? call.runner.cleared_buffer(loaded->submission.measurements_bytes) : cl::Buffer();
    if (!loaded ||
        !call.runner.run(*loaded,
                         {{rows.region(area), corner}, {}, call.options.profile, &measured})) {
      return false;
    }
    if (const auto [left, up, right, down] = call.runner.read<std::array<int, 4>>(measured);
        right > 0) {
      bounds = united(bounds, {area.right() - left, top + area.bottom() - up,
                               left + right - area.width, up + down - area.height});
    }
    return true;
  });
}

} // namespace

std::optional<Rect> Engine::content_bounds(View image, double tolerance,
                                           const RunOptions& options) const {
  check_view(image, "image");
  std::optional<Rect> bounds;
  const Image corner = Image::copy_of(image.region({0, 0, 1, 1}));
  using_driver(device(), [&] {
    extend_bounds(state_->call(options), image, 0, corner.view(), tolerance, bounds);
  });
  return bounds;
}

std::optional<Rect> Engine::content_bounds(const Pipeline& pipeline, Shape source,
                                           const RowReader& read, double tolerance,
                                           const RunOptions& options) const {
  std::optional<Rect> bounds;
  Image corner;
  int top = 0;
  const auto measure = [&](View rows) {
    if (top == 0) {
      corner = Image::copy_of(rows.region({0, 0, 1, 1}));
    }
    using_driver(device(), [&] {
      extend_bounds(state_->call(options), rows, top, corner.view(), tolerance, bounds);
    });
    top += rows.shape.size.height;
  };
  stream(pipeline, source, read, measure, options);
  return bounds;
}

std::vector<ChannelStatistics> Engine::statistics(View image) const {
  check_view(image, "image");
  const auto range = using_driver(device(), [&] {
    const Pass pass = copying_pass(image.shape);
    return state_->runner.read<Range>(SectionRunner(state_->call({}), pass).measure(image));
  });
  const Format format = image.shape.format;
  std::vector<ChannelStatistics> channels;
  for (int channel = 0; channel < format.channels; ++channel) {
    const std::size_t lane = channel == format.colours() ? 3 : channel;
    channels.push_back({range.at(minima_at + lane), range.at(maxima_at + lane),
                        range.at(sums_at + lane) / static_cast<double>(image.shape.size.pixels())});
  }
  return channels;
}

Difference Engine::difference(View first, View second, Image* map) const {
  check_view(first, "first image");
  check_view(second, "second image");
  const Shape shape = first.shape;
  if (second.shape != shape) {
    throw Error(fmt::format("one image is {} {} and the other {} {}", to_string(shape.size),
                            to_string(shape.format), to_string(second.shape.size),
                            to_string(second.shape.format)));
  }
  Image drawn = map != nullptr ? Image({shape.size, {1, Depth::u8}}) : Image();
  Difference found;
  double squares = 0;
  Runner& runner = state_->runner;
  const auto compare = [&](Rect area) {
    if (area.size().pixels() > most_pixels_compared) {
      return false;
    }
    const auto load = [&](bool draws_map) {
      return runner.load([&](const Device& limits) {
        return plan_difference({area.size(), shape.format}, draws_map, limits);
      });
    };
    const auto loaded = load(false);
    if (!loaded) {
      return false;
    }
    const std::vector<RunInput> inputs = {first.region(area), second.region(area)};
    const cl::Buffer measurements = runner.cleared_buffer(loaded->submission.measurements_bytes);
    if (!runner.run(*loaded, {.inputs = inputs, .measurements = &measurements}) ||
        (map != nullptr && !runner.run(load(true).value(), {inputs, drawn.view().region(area)}))) {
      return false;
    }
    const auto range = runner.read<Range>(measurements);
    found.largest_error = std::max<double>(found.largest_error, range[maxima_at]);
    squares += range[sums_at + 1];
    found.differing_pixels += std::llround(range[sums_at + 2]);
    return true;
  };
  using_driver(device(), [&] { divide_until(whole_of(shape.size), compare); });

  const double samples = static_cast<double>(shape.size.pixels()) * shape.format.channels;
  found.psnr =
      20 * std::log10(white_level(shape.format.depth)) - 10 * std::log10(squares / samples);
  if (map != nullptr) {
    *map = std::move(drawn);
  }
  return found;
}

} // namespace texel
