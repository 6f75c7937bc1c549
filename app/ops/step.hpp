#pragma once

#include "core/placement.hpp"
#include "ops/operation.hpp"
#include "ops/perspective.hpp"

namespace texel {

struct Step;

/// What a step needs to know of its whole source before it can start.
enum class Measure : std::uint8_t {
  nothing,
  histogram,       ///< Of each colour, as the table that equalises it.
  range,           ///< Of all colours together.
  percentiles,     ///< The range without the share at each end that the first parameter gives.
  otsu_level,      ///< The grey that best parts dark from light.
  cell_histograms, ///< Of the grey in each cell of a grid, as tables that equalise it.
  detail,          ///< Where along an axis a crop keeps the most.
};

/// The first pixel along an axis and the last, which may lie outside the image.
struct Interval {
  std::int64_t first = 0;
  std::int64_t last = 0;
};
/// The source's columns and rows that some of a result reads.
using Footprint = std::array<Interval, 2>;

/// How far a filter reaches to either side before it is widened, in pixels.
double support_of(Filter filter);

/// The ways of reading a source. Each has its loops in kernels/schedules.
namespace family {

/// A function of one pixel. It joins the pass before it.
struct Point {
  static constexpr std::string_view name = "point";
  bool any_scale = false;    ///< The maths is the same whatever value stands for white.
  bool keeps_levels = false; ///< Every result is a level that the source could hold.
  bool uses_curves = false;  ///< The maths calls kernels/common/light.cl.

  static Footprint footprint(const Step& step, Rect area);
};

/// Whole pixels move: crop, flip, pad, quarter turns, nearest.
struct Remap {
  static constexpr std::string_view name = "remap";
  Window window;           ///< What the result shows of the source. A negative side mirrors it.
  bool transposes = false; ///< The result's rows are the window's columns.
  Colour background{};
  Size slack{}; ///< How far the window may move, along one axis, to follow the detail.

  /// The source's column or row for a pixel along one of the result's axes.
  int pick(const Step& step, int axis, int pixel) const;
  Footprint footprint(const Step& step, Rect area) const;
};

/// Each axis has its own weights for each pixel.
struct Resample {
  static constexpr std::string_view name = "resample";
  Window window;
  Filter filter = Filter::lanczos3;

  struct Axis {
    double start = 0;
    double length = 0;
    int pixels = 0;
    int source_pixels = 0;
    Filter filter{};

    double widening() const { return std::max(1.0, length / pixels); }
    /// Where a pixel of the result lies among the indices of the source.
    double centre(int pixel) const { return start + (pixel + 0.5) * length / pixels - 0.5; }
    /// The source pixels under its filter.
    Interval taps(int pixel) const;
  };
  Axis axis(const Step& step, int index) const;
  Footprint footprint(const Step& step, Rect area) const;
};

/// Both axes use one symmetric set of weights.
struct Symmetric {
  static constexpr std::string_view name = "symmetric";
  int radius = 0;
  std::vector<double> weights{};

  Footprint footprint(const Step& step, Rect area) const;
};

/// An associative function folds a square.
struct Slide {
  static constexpr std::string_view name = "slide";
  int radius = 0;
  double weight = 1; ///< Of each pixel along an axis.

  Footprint footprint(const Step& step, Rect area) const;
};

/// Any function of a neighbourhood.
struct Stencil {
  static constexpr std::string_view name = "stencil";
  static constexpr int unbounded = -1; ///< The radius of a kernel that may read anywhere.
  Size radius;
  std::optional<op::Kernel> users{};
  std::map<std::string, std::string> users_macros{};

  Footprint footprint(const Step& step, Rect area) const;
};

/// An affine or projective map with interpolation.
struct Warp {
  static constexpr std::string_view name = "warp";
  std::variant<Affine, Projection> inverse; ///< From result to source.
  Filter filter = Filter::bilinear;
  Colour background{};

  /// One source coordinate, with 32 fractional bits so that every section finds the same. Of a
  /// projection, the steps and the widening are the largest, and the origin is only an offset.
  struct Axis {
    std::int64_t per_column = 0;
    std::int64_t per_row = 0;
    std::int64_t origin = 0;
    int taps = 1;
    double widening = 1;
  };
  std::array<Axis, 2> axes() const;
  Footprint footprint(const Step& step, Rect area) const;
};

/// A function of one pixel and its position, which reads tables.
struct Lookup {
  static constexpr std::string_view name = "lookup";
  /// A grid over the image, with a table that is measured for each cell.
  struct Cells {
    int count = 1; ///< Along each side.
    Size size;
    double clip = 0;
  };
  std::variant<Cells, std::shared_ptr<const ColourTable>> tables;

  /// Null if it has cells.
  const ColourTable* colour_table() const;
  static Footprint footprint(const Step& step, Rect area);
};

/// A function of a pixel and of the one over it in a second input, the layer.
struct Blend {
  static constexpr std::string_view name = "blend";
  std::optional<TransferCurve> linear{}; ///< Where they mix, both are taken to linear light.

  static Footprint footprint(const Step& step, Rect area);
};

} // namespace family

using Family =
    std::variant<family::Point, family::Remap, family::Resample, family::Symmetric, family::Slide,
                 family::Stencil, family::Warp, family::Lookup, family::Blend>;

/// The function in kernels/ops that a step applies.
struct Maths {
  std::string kernel{}; ///< Its file is KERNEL.cl. A step that only moves or averages has none.
  std::vector<float> parameters{};
  bool mixes_channels = false; ///< It tells red from green.
  bool ranks = false;          ///< It only compares samples, so any type will do.
  Measure measure = Measure::nothing;
};

/// The second input of a blend or of a user's kernel.
struct PlacedLayer {
  std::shared_ptr<const Image> image;
  Pipeline preparation; ///< Makes the layer of that image.
  Format format;        ///< The layer's.
  Rect place;           ///< The layer's, in the result.
};

/// What an operation comes down to on an image of a known shape, on any device.
struct Step {
  Family family;
  std::string label;
  Shape source;
  Shape result;
  Maths maths{};
  std::optional<PlacedLayer> layer{};

  // How the source is read.
  Edge edge = Edge::clamp;
  bool weighted = false;                 ///< Colour is multiplied by alpha on the way in.
  std::optional<TransferCurve> linear{}; ///< Colour is taken to linear light on the way in.

  template <typename Kind> bool is() const { return std::holds_alternative<Kind>(family); }
  template <typename Kind> const Kind& as() const { return std::get<Kind>(family); }
  template <typename Kind> const Kind* get_if() const { return std::get_if<Kind>(&family); }

  /// Null unless it runs a user's kernel.
  const op::Kernel* users_kernel() const;
  Measure measure() const { return maths.measure; }

  /// The rectangle of the source that an area of the result needs.
  ///
  /// A kernel takes it for the whole image and applies the edge mode at its sides, which gives
  /// the same pixels. Only with `Edge::repeat` can it leave the image; it then wraps round.
  Rect source_area(Rect area) const;
  /// The same of the layer. It lies inside that, and has at least one pixel.
  Rect layer_area(Rect area) const;
};

using Steps = std::vector<Step>;

} // namespace texel
