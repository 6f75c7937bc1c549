// Building a pipeline, and asking what it does to a shape.

#include "ops/catalogue.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace texel {
namespace {

template <typename... Numbers> std::string listed(Numbers... numbers) {
  return fmt::format("{}", fmt::join(std::array{static_cast<double>(numbers)...}, ","));
}

void check_shape(Shape shape) {
  const auto [width, height] = shape.size;
  if (std::min(width, height) < 1 || std::max(width, height) > largest_side) {
    throw Error(fmt::format("the image is {}, but each side must be 1 to {} pixels",
                            to_string(shape.size), largest_side));
  }
  if (shape.format.channels < 1 || shape.format.channels > 4) {
    throw Error(
        fmt::format("the image has {} channels, but must have 1 to 4", shape.format.channels));
  }
}

} // namespace

Steps lower(const Pipeline& pipeline, Shape source) {
  check_shape(source);
  Steps steps;
  for (const Operation& operation : pipeline.operations()) {
    for (Step& step : find_entry(operation.name)->lower(operation, source)) {
      source = step.result;
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

Pipeline::Pipeline(const Settings& settings) : settings_(settings) { setting_used_.fill(true); }

template <typename Member, typename Value>
Pipeline& Pipeline::set(int slot, Member member, Value value) {
  settings_.*member = value;
  if (!std::exchange(setting_used_.at(slot), true)) {
    for (Operation& earlier : std::span(operations_).subspan(first_own_)) {
      earlier.settings.*member = value;
    }
  }
  return *this;
}

Pipeline& Pipeline::filter(Filter value) { return set(0, &Settings::filter, value); }
Pipeline& Pipeline::edge(Edge value) { return set(1, &Settings::edge, value); }
Pipeline& Pipeline::linear(bool value) { return set(2, &Settings::linear, value); }
Pipeline& Pipeline::background(Colour value) {
  for (const double part : {value.red, value.green, value.blue, value.alpha}) {
    if (!(part >= 0 && part <= 1)) {
      throw UsageError("each part of a background colour must be from 0 to 1");
    }
  }
  return set(3, &Settings::background, value);
}

Pipeline& Pipeline::curve(TransferCurve value) {
  if (!(value.exponent >= 0.05 && value.exponent <= 20 && value.offset >= 0 && value.knee >= 0 &&
        value.slope > 0)) {
    throw UsageError("a transfer curve needs an exponent from 0.05 to 20, and no part below 0");
  }
  return set(4, &Settings::curve, value);
}

Pipeline& Pipeline::add(std::string_view name, std::string_view argument) {
  const Entry* entry = find_entry(name);
  if (entry == nullptr) {
    throw UsageError(fmt::format("unknown operation --{}", name));
  }
  operations_.push_back(make_operation(*entry, argument));
  operations_.back().settings = settings_;
  return *this;
}

Pipeline& Pipeline::then(const Pipeline& next) {
  const std::vector<Operation> added = next.operations_; // `next` may be this pipeline.
  operations_.insert(operations_.end(), added.begin(), added.end());
  first_own_ = operations_.size();
  return *this;
}

Pipeline& Pipeline::resize(std::string_view geometry) { return add("resize", geometry); }
Pipeline& Pipeline::resize(Size exact) { return resize(to_string(exact) + "!"); }
Pipeline& Pipeline::cover(Size size) { return add("cover", to_string(size)); }
Pipeline& Pipeline::pad(Size size) { return add("pad", to_string(size)); }
Pipeline& Pipeline::zoom(double factor) { return add("zoom", listed(factor)); }
Pipeline& Pipeline::zoom(double factor, double centre_x, double centre_y) {
  return add("zoom", listed(factor) + "@" + listed(centre_x, centre_y));
}
Pipeline& Pipeline::resample(Window window, Size size, int averaged) {
  return add("resample", listed(window.x, window.y, window.width, window.height, size.width,
                                size.height, averaged));
}
Pipeline& Pipeline::crop(Rect region) {
  return add("crop", fmt::format("{}{:+}{:+}", to_string(region.size()), region.x, region.y));
}
Pipeline& Pipeline::rotate(double degrees_clockwise) {
  return add("rotate", listed(degrees_clockwise));
}
Pipeline& Pipeline::flip(Flip direction) { return add("flip", name_of(direction)); }
Pipeline& Pipeline::orient(int exif_orientation) { return add("orient", listed(exif_orientation)); }
Pipeline& Pipeline::affine(const std::array<double, 6>& matrix) {
  return add("affine", fmt::format("{}", fmt::join(matrix, ",")));
}

Pipeline& Pipeline::blur(double sigma) { return add("blur", listed(sigma)); }
Pipeline& Pipeline::sharpen(double sigma, double amount) {
  return add("sharpen", listed(sigma, amount));
}
Pipeline& Pipeline::box(int radius) { return add("box", listed(radius)); }
Pipeline& Pipeline::median(int radius) { return add("median", listed(radius)); }
Pipeline& Pipeline::erode(int radius) { return add("erode", listed(radius)); }
Pipeline& Pipeline::dilate(int radius) { return add("dilate", listed(radius)); }
Pipeline& Pipeline::bilateral(double sigma_space, double sigma_colour) {
  return add("bilateral", listed(sigma_space, sigma_colour));
}
Pipeline& Pipeline::sobel() { return add("sobel"); }
Pipeline& Pipeline::convolve(const std::vector<std::vector<double>>& rows) {
  std::string mask;
  for (const std::vector<double>& row : rows) {
    mask += fmt::format("{}{}", mask.empty() ? "" : ";", fmt::join(row, ","));
  }
  return add("convolve", mask);
}
Pipeline& Pipeline::kernel(std::string_view path) { return add("kernel", path); }

Pipeline& Pipeline::gray() { return add("gray"); }
Pipeline& Pipeline::invert() { return add("invert"); }
Pipeline& Pipeline::gamma(double value) { return add("gamma", listed(value)); }
Pipeline& Pipeline::brightness(double factor) { return add("brightness", listed(factor)); }
Pipeline& Pipeline::contrast(double factor) { return add("contrast", listed(factor)); }
Pipeline& Pipeline::saturation(double factor) { return add("saturation", listed(factor)); }
Pipeline& Pipeline::threshold(double level) { return add("threshold", listed(level)); }
Pipeline& Pipeline::equalize() { return add("equalize"); }
Pipeline& Pipeline::normalize() { return add("normalize"); }
Pipeline& Pipeline::flatten() { return add("flatten"); }
Pipeline& Pipeline::to_depth(Depth depth) {
  return add("to-depth", listed(static_cast<int>(depth)));
}
Pipeline& Pipeline::to_channels(int channels) { return add("to-channels", listed(channels)); }

std::vector<Pipeline> Pipeline::one_by_one() const {
  std::vector<Pipeline> singles;
  for (const Operation& operation : operations_) {
    Pipeline& single = singles.emplace_back();
    single.operations_ = {operation};
    single.settings_ = operation.settings;
  }
  return singles;
}

std::vector<std::string> Pipeline::kernel_files() const {
  std::vector<std::string> paths;
  for (const Operation& operation : operations_) {
    if (!operation.source.empty()) {
      paths.push_back(operation.argument);
    }
  }
  return paths;
}

Shape Pipeline::result_shape(Shape source) const {
  const Steps steps = lower(*this, source);
  return steps.empty() ? source : steps.back().result;
}

std::int64_t Pipeline::most_pixels(Shape source) const {
  std::int64_t most = source.size.pixels();
  for (const Step& step : lower(*this, source)) {
    most = std::max(most, step.result.size.pixels());
  }
  return most;
}

std::optional<LeadingScale> Pipeline::leading_scale(Size source) const {
  if (operations_.empty()) {
    return std::nullopt;
  }
  const Operation& first = operations_.front();
  const Steps steps = find_entry(first.name)->lower(first, {source, {}});
  // Padding an image that already fits scales nothing, so --pad can stay in the rest.
  const bool pads = first.name == "pad";
  if (steps.empty() || steps.front().family != Family::resample || (steps.size() > 1 && !pads)) {
    return std::nullopt;
  }
  LeadingScale scale{steps.front().window, steps.front().result.size, first.settings, *this};
  if (!pads) {
    scale.rest.operations_.erase(scale.rest.operations_.begin());
    scale.rest.first_own_ = std::max<std::size_t>(first_own_, 1) - 1;
  }
  return scale;
}

} // namespace texel
