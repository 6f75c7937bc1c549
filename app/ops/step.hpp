#pragma once

#include <texel/pipeline.hpp>

#include <array>
#include <string>
#include <vector>

namespace texel {

/// The ways of reading a source. Each has its loops in kernels/schedules.
enum class Family : std::uint8_t {
  point,     ///< A function of one pixel. It joins the pass before it.
  remap,     ///< Whole pixels move: crop, flip, pad, quarter turns, nearest.
  resample,  ///< Each axis has its own weights for each pixel.
  symmetric, ///< Both axes use one symmetric set of weights.
  slide,     ///< An associative function folds a square.
  window,    ///< Any function of a neighbourhood.
  warp,      ///< An affine map with interpolation.
};
template <> struct Names<Family> {
  static constexpr std::string_view what = "family";
  static constexpr std::array<std::string_view, 7> names = {
      "point", "remap", "resample", "symmetric", "slide", "window", "warp"};
};

/// What a point step needs to know of its whole source before it can start.
enum class Measure : std::uint8_t { nothing, histogram, range };

/// A radius that stands for a kernel that may read anywhere.
constexpr int unbounded = -1;

/// What an operation comes down to on an image of a known shape, on any device.
struct Step {
  Family family = Family::point;
  std::string label;
  std::string kernel; ///< Its maths is kernels/ops/KERNEL.cl; a step that only moves has none.
  std::vector<float> parameters{}; ///< Handed to the maths.
  Shape result{};

  bool weighted = false;                 ///< Colour is multiplied by alpha on the way in.
  std::optional<TransferCurve> linear{}; ///< Colour is taken to linear light on the way in.
  bool mixes_channels = false;           ///< The maths tells red from green.
  bool any_scale = false;     ///< point: the maths is the same whatever value stands for white.
  bool ranks = false;         ///< The maths only compares samples, so any type will do.
  bool keeps_levels = false;  ///< point: every result is a level that the source could hold.
  bool uses_curves = false;   ///< point: the maths calls kernels/common/light.cl.
  bool only_crispens = false; ///< The maths neither hides nor recolours anything.
  Measure measure = Measure::nothing;

  Size radius{};                 ///< symmetric, slide, window
  Edge edge = Edge::clamp;       ///< symmetric, slide, window
  std::vector<double> weights{}; ///< symmetric, slide: 2 radius + 1 of them

  /// remap, resample: the part of the source that the result shows. A negative side mirrors it.
  Window window{};
  double droop = 0; ///< resample: shrinking first sharpens by the mask -droop, 1 + 2 droop, -droop
  bool transposes = false;         ///< remap: the result's rows are the window's columns
  std::array<double, 6> inverse{}; ///< warp: from result to source
  Filter filter = Filter::nearest; ///< remap, resample, warp
  Colour background{};             ///< remap, warp

  std::string user_file{};
  std::string user_source{};
};

using Steps = std::vector<Step>;

/// What a filter under these settings must undo first, if anything.
inline std::optional<TransferCurve> curve_to_undo(const Settings& settings) {
  return settings.linear && !settings.curve.is_linear() ? std::optional(settings.curve)
                                                        : std::nullopt;
}

/// The steps of a whole pipeline. Throws an Error if an operation does not suit its image.
Steps lower(const Pipeline& pipeline, Shape source);

} // namespace texel
