#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texel {

enum class Filter : std::uint8_t { lanczos3, bicubic, mitchell, bilinear, box, nearest };
template <> struct Names<Filter> {
  static constexpr std::string_view what = "filter";
  static constexpr std::array<std::string_view, 6> names = {"lanczos3", "bicubic", "mitchell",
                                                            "bilinear", "box",     "nearest"};
};

/// What a neighbourhood filter sees outside the image. `mirror` doubles the edge pixel.
enum class Edge : std::uint8_t { clamp, mirror, repeat, zero };
template <> struct Names<Edge> {
  static constexpr std::string_view what = "edge mode";
  static constexpr std::array<std::string_view, 4> names = {"clamp", "mirror", "repeat", "zero"};
};

enum class Flip : std::uint8_t { horizontal, vertical };
template <> struct Names<Flip> {
  static constexpr std::string_view what = "direction";
  static constexpr std::array<std::string_view, 2> names = {"h", "v"};
};

/// The side or corner of a frame to which something is moved.
enum class Gravity : std::uint8_t {
  centre,
  north,
  north_east,
  east,
  south_east,
  south,
  south_west,
  west,
  north_west,
  automatic ///< The part with the most detail when cropping, and else the centre.
};
template <> struct Names<Gravity> {
  static constexpr std::string_view what = "gravity";
  static constexpr std::array<std::string_view, 10> names = {
      "centre", "north",      "north-east", "east",       "south-east",
      "south",  "south-west", "west",       "north-west", "auto"};
};

/// In pixels, or in percent of a side of the image.
struct Length {
  double value = 0;
  bool is_percent = false;

  constexpr double of(int side) const { return is_percent ? value / 100 * side : value; }
  bool operator==(const Length&) const = default;
};

/// Each part runs from 0 to 1.
struct Colour {
  double red = 0;
  double green = 0;
  double blue = 0;
  double alpha = 1;

  /// Reads `white`, `#f80`, `#ff8800`, `#ff880080`, `255,136,0` and `transparent`.
  static Colour parse(std::string_view text);
  bool operator==(const Colour&) const = default;
};

/// How stored values stand for light. By default, as in sRGB.
struct TransferCurve {
  enum class Law : std::uint8_t { power, pq, hlg };
  Law law = Law::power;
  // The power law is `v / slope` up to `knee`, then `((v + offset) / (1 + offset))^exponent`.
  double exponent = 2.4;
  double offset = 0.055;
  double knee = 0.04045;
  double slope = 12.92;

  static constexpr TransferCurve gamma(double exponent) { return {Law::power, exponent, 0, 0, 1}; }
  bool is_linear() const { return *this == gamma(1); }
  bool operator==(const TransferCurve&) const = default;
};

/// A second image that an operation reads, in the first one's colour space. It must not change
/// while a pipeline has it.
struct Layer {
  std::shared_ptr<const Image> pixels;
  int orientation = 1; ///< As in EXIF.

  bool operator==(const Layer&) const = default;
};

/// Gives the image that an option such as `--overlay NAME` means, or throws an Error.
using LayerLoader = std::function<Layer(const std::string& name)>;

struct Settings {
  std::optional<Filter> filter; ///< Unset: lanczos3 to scale, bilinear to rotate.
  Edge edge = Edge::clamp;
  bool linear = false;
  std::optional<Colour> background; ///< Unset: transparent if the image has alpha, else white.
  TransferCurve curve{};            ///< What `linear` takes the samples for.
  std::optional<Gravity> gravity{}; ///< Unset: the centre, but the top left for a crop.
  bool enlarges = true;             ///< If not, `resize`, `cover` and `pad` only ever shrink.
  // For overlays. A percentage is of the image's width.
  double opacity = 1;
  Length margin{};
  std::optional<Length> overlay_width{}; ///< Unset: its own.
  // For a user's kernel.
  std::map<std::string, std::string> macros{};
  std::optional<std::pair<std::string, Layer>> kernel_input{}; ///< With its name.

  bool operator==(const Settings&) const = default;
};

/// A part of an image whose sides may lie between pixels.
struct Window {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  bool operator==(const Window&) const = default;
};

struct Operation;

/// Operations in the order they apply. A bad value throws a UsageError when it is added.
class Pipeline {
public:
  Pipeline() = default;
  /// No operations yet, but these settings for the ones to come.
  explicit Pipeline(const Settings& settings);

  /// Reads command-line text, with shell quotes: "--resize 1280x960 --sharpen 1".
  static Pipeline parse(std::string_view text, const LayerLoader& load = {});
  /// The same, already split into words.
  static Pipeline parse(std::span<const std::string> words, const LayerLoader& load = {});

  // A setting holds for the operations after it. Its first use also covers those before it.
  Pipeline& filter(std::optional<Filter> value);
  Pipeline& edge(Edge value);
  Pipeline& linear(bool value = true);
  Pipeline& background(Colour value);
  Pipeline& background(std::nullopt_t unset);
  Pipeline& curve(TransferCurve value);
  Pipeline& gravity(std::optional<Gravity> value);
  Pipeline& no_enlarge(bool value = true);
  Pipeline& opacity(double value);
  Pipeline& margin(Length value);
  Pipeline& overlay_width(Length value);
  Pipeline& overlay_width(std::nullopt_t unset);
  /// A macro for a user's kernel. Each name counts as a setting of its own.
  Pipeline& define(const std::string& name, const std::string& value = "1");
  /// Forgets every macro.
  Pipeline& define(std::nullopt_t unset);
  /// The image that a user's kernel reads with `other`. Its pixels are copied.
  Pipeline& kernel_input(View image);
  Pipeline& kernel_input(const std::optional<std::pair<std::string, Layer>>& named);

  /// Adds any operation or setting by its command-line name.
  Pipeline& add(std::string_view name, std::string_view argument = {},
                const LayerLoader& load = {});
  /// Adds another pipeline's operations, which keep their own settings.
  Pipeline& then(const Pipeline& next);

  Pipeline& resize(std::string_view geometry);
  Pipeline& resize(Size exact);
  Pipeline& cover(Size size);
  Pipeline& pad(Size size);
  Pipeline& zoom(double factor);
  Pipeline& zoom(double factor, double centre_x, double centre_y);
  /// Scales `window` to `size`. Taps may reach outside the window, but not outside the image.
  Pipeline& resample(Window window, Size size);
  Pipeline& crop(Rect region);
  /// Keeps a region of this size where the gravity says.
  Pipeline& crop_to(Size size);
  /// Crops to the pixels that differ from the top left one by more than so many 8-bit levels.
  Pipeline& trim(double tolerance);
  Pipeline& rotate(double degrees_clockwise);
  Pipeline& flip(Flip direction);
  /// Turns an image stored with this EXIF orientation, 1 to 8, upright.
  Pipeline& orient(int exif_orientation);
  /// x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5].
  Pipeline& affine(const std::array<double, 6>& matrix);
  /// Fills the canvas with the source's quadrilateral: x and y of its top left, top right, bottom
  /// right and bottom left corners.
  Pipeline& perspective(const std::array<double, 8>& corners);

  Pipeline& blur(double sigma);
  Pipeline& sharpen(double sigma, double amount = 1);
  Pipeline& box(int radius);
  Pipeline& median(int radius);
  Pipeline& erode(int radius);
  Pipeline& dilate(int radius);
  Pipeline& bilateral(double sigma_space, double sigma_colour);
  Pipeline& sobel();
  Pipeline& convolve(const std::vector<std::vector<double>>& rows);
  /// The user's own OpenCL C function, read from a file.
  Pipeline& kernel(std::string_view path);

  Pipeline& gray();
  Pipeline& invert();
  Pipeline& gamma(double value);
  Pipeline& brightness(double factor);
  Pipeline& contrast(double factor);
  Pipeline& saturation(double factor);
  Pipeline& threshold(double level); ///< In 8-bit levels at any depth.
  Pipeline& threshold_otsu();
  /// White where a sample exceeds the mean of its square, less `offset` 8-bit levels.
  Pipeline& adaptive_threshold(int radius, double offset);
  Pipeline& equalize();
  Pipeline& clahe(double clip, int tiles = 8);
  Pipeline& normalize();
  Pipeline& auto_levels(double percent);
  /// A colour table, read from a .cube file.
  Pipeline& lut(std::string_view path);

  // Both copy the layer's pixels, which may have any format.
  Pipeline& overlay(View layer);
  /// Multiplies alpha by the layer's grey, stretched to the image.
  Pipeline& mask(View layer);

  /// Removes alpha by laying the image over the background, and that over white.
  Pipeline& flatten();
  Pipeline& to_depth(Depth depth);
  /// Adds colour or opaque alpha, or removes them as `gray` and `flatten` do.
  Pipeline& to_channels(int channels);

  bool empty() const { return operations_.empty(); }
  /// The settings that the next operation would get.
  const Settings& settings() const { return settings_; }
  /// A pipeline for each operation, with its settings. Any setting made on one reaches back to it.
  std::vector<Pipeline> one_by_one() const;

  /// Whether the result's size depends on the pixels, as after `trim`.
  bool needs_pixels() const;
  /// Throws an Error if an operation does not suit the image, such as a crop outside it, or if the
  /// pipeline `needs_pixels`; `Engine::result_shape` then has the answer.
  Shape result_shape(Shape source) const;

  /// Whether they have the same operations, each with the same settings.
  bool operator==(const Pipeline& other) const;

private:
  friend struct Operation;
  template <typename Value>
  Pipeline& set(int slot, Value Settings::* member, const std::type_identity_t<Value>& value);

  std::vector<std::shared_ptr<const Operation>> operations_;
  Settings settings_;
  unsigned settings_used_ = 0; ///< A bit for each.
  std::size_t first_own_ = 0;  ///< Operations before this one came from `then`.
};

/// Command-line text that `Pipeline::parse` reads back to an equal pipeline.
std::string to_string(const Pipeline& pipeline);

} // namespace texel
