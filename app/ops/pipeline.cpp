// Building a pipeline.

#include "ops/catalogue.hpp"
#include "ops/lowering.hpp"
#include "ops/settings.hpp"

#include <texel/error.hpp>

#include <algorithm>

namespace texel {
namespace {

Pipeline& with(Pipeline* pipeline, Action action) {
  return Operation::append(*pipeline, std::move(action));
}

constexpr int macros_slot = 11;

Layer layer_of(View pixels) {
  check_view(pixels, "layer");
  return {std::make_shared<Image>(Image::copy_of(pixels))};
}

} // namespace

Pipeline::Pipeline(const Settings& settings) : settings_(settings), settings_used_(~0U) {
  check_settings(settings);
}

template <typename Value>
Pipeline& Pipeline::set(int slot, Value Settings::* member,
                        const std::type_identity_t<Value>& value) {
  Settings changed = settings_;
  changed.*member = value;
  check_settings(changed);
  settings_ = changed;
  if ((settings_used_ >> slot & 1) == 0) {
    for (auto& earlier : std::span(operations_).subspan(first_own_)) {
      auto reached = std::make_shared<Operation>(*earlier);
      reached->settings.*member = value;
      earlier = std::move(reached);
    }
  }
  settings_used_ |= 1U << slot;
  return *this;
}

Pipeline& Pipeline::filter(std::optional<Filter> value) { return set(0, &Settings::filter, value); }
Pipeline& Pipeline::edge(Edge value) { return set(1, &Settings::edge, value); }
Pipeline& Pipeline::linear(bool value) { return set(2, &Settings::linear, value); }
Pipeline& Pipeline::background(std::nullopt_t unset) {
  return set(3, &Settings::background, unset);
}
Pipeline& Pipeline::background(Colour value) { return set(3, &Settings::background, value); }
Pipeline& Pipeline::curve(TransferCurve value) { return set(4, &Settings::curve, value); }
Pipeline& Pipeline::gravity(std::optional<Gravity> value) {
  return set(5, &Settings::gravity, value);
}
Pipeline& Pipeline::opacity(double value) { return set(6, &Settings::opacity, value); }
Pipeline& Pipeline::margin(Length value) { return set(7, &Settings::margin, value); }
Pipeline& Pipeline::overlay_width(std::nullopt_t unset) {
  return set(8, &Settings::overlay_width, unset);
}
Pipeline& Pipeline::overlay_width(Length value) { return set(8, &Settings::overlay_width, value); }
Pipeline& Pipeline::no_enlarge(bool value) { return set(9, &Settings::enlarges, !value); }
Pipeline& Pipeline::kernel_input(View image) { return kernel_input({{"image", layer_of(image)}}); }
Pipeline& Pipeline::kernel_input(const std::optional<std::pair<std::string, Layer>>& named) {
  return set(10, &Settings::kernel_input, named);
}
Pipeline& Pipeline::define(std::nullopt_t /*unset*/) {
  return set(macros_slot, &Settings::macros, {});
}

Pipeline& Pipeline::define(const std::string& name, const std::string& value) {
  check_macro(name, value);
  settings_.macros[name] = value;
  if ((settings_used_ >> macros_slot & 1) == 0) {
    for (auto& earlier : std::span(operations_).subspan(first_own_)) {
      auto reached = std::make_shared<Operation>(*earlier);
      reached->settings.macros.try_emplace(name, value);
      earlier = std::move(reached);
    }
  }
  return *this;
}

Pipeline& Pipeline::then(const Pipeline& next) {
  operations_.append_range(auto(next.operations_)); // `next` may be this pipeline.
  first_own_ = operations_.size();
  return *this;
}

Pipeline& Pipeline::resize(std::string_view geometry) { return add("resize", geometry); }
Pipeline& Pipeline::resize(Size exact) {
  return with(this, op::Resize{Geometry::of(exact, Geometry::Fit::stretch)});
}
Pipeline& Pipeline::cover(Size size) { return with(this, op::Cover{size}); }
Pipeline& Pipeline::pad(Size size) { return with(this, op::Pad{size}); }
Pipeline& Pipeline::zoom(double factor) { return with(this, op::Zoom{factor}); }
Pipeline& Pipeline::zoom(double factor, double centre_x, double centre_y) {
  return with(this, op::Zoom{factor, {{{centre_x}, {centre_y}}}});
}
Pipeline& Pipeline::resample(Window window, Size size) {
  return with(this, op::Resample{window, size});
}
Pipeline& Pipeline::crop(Rect region) {
  return with(this, op::Crop{region.size(), {{region.x, region.y}}});
}
Pipeline& Pipeline::crop_to(Size size) { return with(this, op::Crop{size}); }
Pipeline& Pipeline::trim(double tolerance) { return with(this, op::Trim{tolerance}); }
Pipeline& Pipeline::rotate(double degrees_clockwise) {
  return with(this, op::Rotate{degrees_clockwise});
}
Pipeline& Pipeline::flip(Flip direction) { return with(this, op::Flip{direction}); }
Pipeline& Pipeline::orient(int exif_orientation) {
  return with(this, op::Orient{exif_orientation});
}
Pipeline& Pipeline::affine(const std::array<double, 6>& matrix) {
  return with(this, op::Affine{matrix});
}
Pipeline& Pipeline::perspective(const std::array<double, 8>& corners) {
  op::Perspective perspective;
  std::ranges::transform(corners, perspective.corners.begin(),
                         [](double pixels) { return Length{pixels}; });
  return with(this, perspective);
}

Pipeline& Pipeline::blur(double sigma) { return with(this, op::Blur{sigma}); }
Pipeline& Pipeline::sharpen(double sigma, double amount) {
  return with(this, op::Sharpen{sigma, amount});
}
Pipeline& Pipeline::box(int radius) { return with(this, op::Box{radius}); }
Pipeline& Pipeline::median(int radius) { return with(this, op::Median{radius}); }
Pipeline& Pipeline::erode(int radius) { return with(this, op::Erode{radius}); }
Pipeline& Pipeline::dilate(int radius) { return with(this, op::Dilate{radius}); }
Pipeline& Pipeline::bilateral(double sigma_space, double sigma_colour) {
  return with(this, op::Bilateral{sigma_space, sigma_colour});
}
Pipeline& Pipeline::sobel() { return with(this, op::Sobel{}); }
Pipeline& Pipeline::convolve(const std::vector<std::vector<double>>& rows) {
  return with(this, op::Convolve{rows});
}
Pipeline& Pipeline::kernel(std::string_view path) { return add("kernel", path); }

Pipeline& Pipeline::gray() { return with(this, op::Gray{}); }
Pipeline& Pipeline::invert() { return with(this, op::Invert{}); }
Pipeline& Pipeline::gamma(double value) { return with(this, op::Gamma{value}); }
Pipeline& Pipeline::brightness(double factor) { return with(this, op::Brightness{factor}); }
Pipeline& Pipeline::contrast(double factor) { return with(this, op::Contrast{factor}); }
Pipeline& Pipeline::saturation(double factor) { return with(this, op::Saturation{factor}); }
Pipeline& Pipeline::threshold(double level) { return with(this, op::Threshold{level}); }
Pipeline& Pipeline::equalize() { return with(this, op::Equalize{}); }
Pipeline& Pipeline::normalize() { return with(this, op::Normalize{}); }
Pipeline& Pipeline::threshold_otsu() { return with(this, op::Threshold{.by_otsu = true}); }
Pipeline& Pipeline::adaptive_threshold(int radius, double offset) {
  return with(this, op::AdaptiveThreshold{radius, offset});
}
Pipeline& Pipeline::clahe(double clip, int tiles) { return with(this, op::Clahe{clip, tiles}); }
Pipeline& Pipeline::auto_levels(double percent) { return with(this, op::AutoLevels{percent}); }
Pipeline& Pipeline::lut(std::string_view path) { return add("lut", path); }
Pipeline& Pipeline::overlay(View layer) {
  return with(this, op::Overlay{"image", layer_of(layer)});
}
Pipeline& Pipeline::mask(View layer) { return with(this, op::Mask{"image", layer_of(layer)}); }
Pipeline& Pipeline::flatten() { return with(this, op::Flatten{}); }
Pipeline& Pipeline::to_depth(Depth depth) { return with(this, op::ToDepth{depth}); }
Pipeline& Pipeline::to_channels(int channels) { return with(this, op::ToChannels{channels}); }

std::vector<Pipeline> Pipeline::one_by_one() const {
  std::vector<Pipeline> singles;
  for (const auto& operation : operations_) {
    Pipeline& single = singles.emplace_back();
    single.operations_ = {operation};
    single.settings_ = operation->settings;
  }
  return singles;
}

bool Pipeline::needs_pixels() const {
  return std::ranges::any_of(Operation::all_of(*this), &Operation::get_if<op::Trim>);
}

Shape Pipeline::result_shape(Shape source) const {
  if (needs_pixels()) {
    throw Error("the size after a trim depends on the pixels; ask Engine::result_shape");
  }
  return largest_result(*this, source);
}

bool Pipeline::operator==(const Pipeline& other) const {
  return std::ranges::equal(Operation::all_of(*this), Operation::all_of(other));
}

Pipeline Operation::changed(Pipeline pipeline,
                            const std::function<std::optional<Action>(const Action&)>& change) {
  const std::size_t first_own = std::exchange(pipeline.first_own_, 0);
  for (const auto& [index, old] : std::views::enumerate(std::exchange(pipeline.operations_, {}))) {
    if (std::optional<Action> action = change(old->action)) {
      pipeline.operations_.push_back(
          std::make_shared<Operation>(std::move(*action), old->settings));
      pipeline.first_own_ += std::cmp_less(index, first_own) ? 1 : 0;
    }
  }
  return pipeline;
}

Pipeline Operation::adjusted(Pipeline pipeline, const std::function<void(Settings&)>& change) {
  for (auto& held : pipeline.operations_) {
    auto copy = std::make_shared<Operation>(*held);
    change(copy->settings);
    held = std::move(copy);
  }
  return pipeline;
}

Pipeline with_fixed_gravity(Pipeline pipeline) {
  return Operation::adjusted(std::move(pipeline), [](Settings& settings) {
    if (settings.gravity == Gravity::automatic) {
      settings.gravity = Gravity::centre;
    }
  });
}

bool has_users_kernel(const Pipeline& pipeline) {
  return std::ranges::any_of(Operation::all_of(pipeline), &Operation::get_if<op::Kernel>);
}

std::vector<std::string> files_read_by(const Pipeline& pipeline) {
  std::vector<std::string> names;
  for (const Operation& operation : Operation::all_of(pipeline)) {
    if (const Syntax& syntax = entry_of(operation.action).syntax; syntax.names_file) {
      names.push_back(syntax.print(operation.action));
    }
    if (operation.settings.kernel_input) {
      names.push_back(operation.settings.kernel_input->first);
    }
  }
  return names;
}

} // namespace texel
