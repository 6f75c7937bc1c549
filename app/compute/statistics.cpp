// What an engine can tell about images, as opposed to what it does to them.

#include "compute/engine_state.hpp"
#include "compute/tiler.hpp"

#include <fmt/core.h>

#include <cmath>

namespace texel {
namespace {

// Where each of a range's four channels starts.
constexpr std::size_t minima_at = 0;
constexpr std::size_t maxima_at = 4;
constexpr std::size_t sums_at = 8;

/// A float counts this many pixels exactly, and their errors take 48 MiB.
constexpr std::int64_t most_pixels_compared = 1 << 22;

} // namespace

std::vector<ChannelStatistics> Engine::statistics(View image) const {
  check_view(image, "image");
  const auto range = using_driver(device(), [&] {
    const Pass pass = copying_pass(image.shape);
    return state_->runner.read_range(Tiler(state_->runner, pass, {}).measure(image));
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
    const std::vector<JobInput> inputs = {first.region(area), second.region(area)};
    const cl::Buffer findings = runner.cleared_buffer(loaded->job.findings_bytes);
    if (!runner.run(*loaded, {.inputs = inputs, .findings = &findings}) ||
        (map != nullptr && !runner.run(load(true).value(), {inputs, drawn.view().region(area)}))) {
      return false;
    }
    const auto range = runner.read_range(findings);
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
