#pragma once

#include "ops/colour_table.hpp"
#include "ops/geometry.hpp"

#include <texel/pipeline.hpp>

#include <ranges>
#include <variant>

namespace texel {

/// A type for each operation, which holds its arguments. The catalogue has all else about it.
namespace op {

struct Resize {
  Geometry geometry;
  bool operator==(const Resize&) const = default;
};
struct Cover {
  Size size;
  bool operator==(const Cover&) const = default;
};
struct Pad {
  Size size;
  bool operator==(const Pad&) const = default;
};
struct Zoom {
  double factor = 1;
  std::array<Length, 2> centre = {{{50, true}, {50, true}}};
  bool operator==(const Zoom&) const = default;
};
struct Resample {
  Window window;
  Size size;
  bool operator==(const Resample&) const = default;
};
struct Crop {
  Size size;
  std::optional<std::array<int, 2>> corner{}; ///< Unset: by the gravity.
  bool operator==(const Crop&) const = default;
};
struct Trim {
  double tolerance = 0; ///< In 8-bit levels.
  bool operator==(const Trim&) const = default;
};
struct Rotate {
  double degrees = 0;
  bool operator==(const Rotate&) const = default;
};
struct Flip {
  texel::Flip direction{};
  bool operator==(const Flip&) const = default;
};
struct Orient {
  int exif = 1;
  bool operator==(const Orient&) const = default;
};
struct Affine {
  std::array<double, 6> matrix{};
  bool operator==(const Affine&) const = default;
};
struct Perspective {
  std::array<Length, 8> corners{}; ///< X and Y, clockwise from the top left.
  bool operator==(const Perspective&) const = default;
};

struct Blur {
  double sigma = 0;
  bool operator==(const Blur&) const = default;
};
struct Sharpen {
  double sigma = 0;
  double amount = 1;
  bool operator==(const Sharpen&) const = default;
};
struct Box {
  int radius = 0;
  bool operator==(const Box&) const = default;
};
struct Median {
  int radius = 0;
  bool operator==(const Median&) const = default;
};
struct Erode {
  int radius = 0;
  bool operator==(const Erode&) const = default;
};
struct Dilate {
  int radius = 0;
  bool operator==(const Dilate&) const = default;
};
struct Bilateral {
  double sigma_space = 0;
  double sigma_colour = 0;
  bool operator==(const Bilateral&) const = default;
};
struct Sobel {
  bool operator==(const Sobel&) const = default;
};
struct Convolve {
  std::vector<std::vector<double>> rows;
  bool operator==(const Convolve&) const = default;
};
struct AdaptiveThreshold {
  int radius = 1;
  double offset = 0; ///< In 8-bit levels.
  bool operator==(const AdaptiveThreshold&) const = default;
};
struct Kernel {
  std::string path;
  std::string source;
  std::optional<int> radius; ///< Unset: it may read anywhere.
  bool operator==(const Kernel&) const = default;
};

struct Gray {
  bool operator==(const Gray&) const = default;
};
struct Invert {
  bool operator==(const Invert&) const = default;
};
struct Gamma {
  double value = 1;
  bool operator==(const Gamma&) const = default;
};
struct Brightness {
  double factor = 1;
  bool operator==(const Brightness&) const = default;
};
struct Contrast {
  double factor = 1;
  bool operator==(const Contrast&) const = default;
};
struct Saturation {
  double factor = 1;
  bool operator==(const Saturation&) const = default;
};
struct Threshold {
  double level = 0; ///< Of 255.
  bool by_otsu = false;
  bool operator==(const Threshold&) const = default;
};
struct Equalize {
  bool operator==(const Equalize&) const = default;
};
struct Normalize {
  bool operator==(const Normalize&) const = default;
};
struct AutoLevels {
  double percent = 0;
  bool operator==(const AutoLevels&) const = default;
};
struct Clahe {
  double clip = 0;
  int tiles = 8; ///< Along each side.
  bool operator==(const Clahe&) const = default;
};
struct Lut {
  std::string path;
  std::shared_ptr<const ColourTable> table;
  bool operator==(const Lut& other) const {
    return path == other.path && (table == other.table || *table == *other.table);
  }
};
struct Flatten {
  bool operator==(const Flatten&) const = default;
};
struct Linearise {
  bool operator==(const Linearise&) const = default;
};
struct Delinearise {
  bool operator==(const Delinearise&) const = default;
};
struct ToDepth {
  Depth depth{};
  bool operator==(const ToDepth&) const = default;
};
struct SwapRedBlue {
  bool operator==(const SwapRedBlue&) const = default;
};
struct ToChannels {
  int channels = 3;
  bool operator==(const ToChannels&) const = default;
};

struct Overlay {
  std::string name;
  Layer layer;
  bool operator==(const Overlay&) const = default;
};
struct Mask {
  std::string name;
  Layer layer;
  bool operator==(const Mask&) const = default;
};

} // namespace op

using Action =
    std::variant<op::Resize, op::Cover, op::Pad, op::Zoom, op::Resample, op::Crop, op::Trim,
                 op::Rotate, op::Flip, op::Orient, op::Affine, op::Perspective, op::Blur,
                 op::Sharpen, op::Box, op::Median, op::Erode, op::Dilate, op::Bilateral, op::Sobel,
                 op::Convolve, op::AdaptiveThreshold, op::Kernel, op::Gray, op::Invert, op::Gamma,
                 op::Brightness, op::Contrast, op::Saturation, op::Threshold, op::Equalize,
                 op::Normalize, op::AutoLevels, op::Clahe, op::Lut, op::Flatten, op::Linearise,
                 op::Delinearise, op::ToDepth, op::ToChannels, op::SwapRedBlue, op::Overlay,
                 op::Mask>;

struct Operation {
  Action action;
  Settings settings;

  /// Null if it is another kind.
  template <typename Op> const Op* get_if() const { return std::get_if<Op>(&action); }
  bool operator==(const Operation&) const = default;

  static auto all_of(const Pipeline& pipeline) {
    return pipeline.operations_ |
           std::views::transform([](const auto& held) -> const Operation& { return *held; });
  }
  /// Adds an action under the pipeline's settings. Throws a UsageError if a value is wrong.
  static Pipeline& append(Pipeline& pipeline, Action action);
  /// The pipeline with each action replaced by what `change` makes of it, if anything.
  static Pipeline changed(Pipeline pipeline,
                          const std::function<std::optional<Action>(const Action&)>& change);
};

inline Pipeline pipeline_of(Action action, const Settings& settings = {}) {
  Pipeline pipeline(settings);
  return std::move(Operation::append(pipeline, std::move(action)));
}

bool has_users_kernel(const Pipeline& pipeline);
/// The names of its kernels, colour tables and layers.
std::vector<std::string> files_read_by(const Pipeline& pipeline);

} // namespace texel
