#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>

#include <array>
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

struct Settings {
  std::optional<Filter> filter; ///< Unset: lanczos3 to scale, bilinear to rotate.
  Edge edge = Edge::clamp;
  bool linear = false;
  std::optional<Colour> background; ///< Unset: transparent if the image has alpha, else white.
  TransferCurve curve{};            ///< What `linear` takes the samples for.

  bool operator==(const Settings&) const = default;
};

/// One checked step of a pipeline.
struct Operation {
  std::string name;            ///< As on the command line, without the dashes.
  std::string argument;        ///< As typed.
  std::vector<double> numbers; ///< The argument's values, with defaults filled in.
  std::string source;          ///< The text of a user's kernel.
  Settings settings;

  bool operator==(const Operation&) const = default;
};

/// A part of an image whose sides may lie between pixels.
struct Window {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

struct LeadingScale;

/// Operations in the order they apply. A bad value throws a UsageError when it is added.
class Pipeline {
public:
  Pipeline() = default;
  /// No operations yet, but these settings for the ones to come.
  explicit Pipeline(const Settings& settings);

  /// Reads command-line text, with shell quotes: "--resize 1280x960 --sharpen 1".
  static Pipeline parse(std::string_view text);
  /// The same, already split into words.
  static Pipeline parse(std::span<const std::string> words);

  // A setting holds for the operations after it. Its first use also covers those before it.
  Pipeline& filter(Filter value);
  Pipeline& edge(Edge value);
  Pipeline& linear(bool value = true);
  Pipeline& background(Colour value);
  Pipeline& curve(TransferCurve value);

  /// Adds any operation by its command-line name.
  Pipeline& add(std::string_view name, std::string_view argument = {});
  /// Adds another pipeline's operations, which keep their own settings.
  Pipeline& then(const Pipeline& next);

  Pipeline& resize(std::string_view geometry);
  Pipeline& resize(Size exact);
  Pipeline& cover(Size size);
  Pipeline& pad(Size size);
  Pipeline& zoom(double factor);
  Pipeline& zoom(double factor, double centre_x, double centre_y);
  /// Scales `window` to `size`. Taps may reach outside the window, but not outside the image.
  /// If each pixel is the mean of `averaged` by `averaged` others, shrinking makes up for that
  /// blur.
  Pipeline& resample(Window window, Size size, int averaged = 1);
  Pipeline& crop(Rect region);
  Pipeline& rotate(double degrees_clockwise);
  Pipeline& flip(Flip direction);
  /// Turns an image stored with this EXIF orientation, 1 to 8, upright.
  Pipeline& orient(int exif_orientation);
  /// x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5].
  Pipeline& affine(const std::array<double, 6>& matrix);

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
  Pipeline& equalize();
  Pipeline& normalize();

  /// Removes alpha by laying the image over the background, and that over white.
  Pipeline& flatten();
  Pipeline& to_depth(Depth depth);
  /// Adds colour or opaque alpha, or removes them as `gray` and `flatten` do.
  Pipeline& to_channels(int channels);

  const std::vector<Operation>& operations() const { return operations_; }
  /// The settings that the next operation would get.
  const Settings& settings() const { return settings_; }

  /// A pipeline for each operation, with its settings. Any setting made on one reaches back to it.
  std::vector<Pipeline> one_by_one() const;
  /// The paths that `kernel` was given.
  std::vector<std::string> kernel_files() const;

  /// Throws an Error if an operation does not suit the image, such as a crop outside it.
  Shape result_shape(Shape source) const;
  /// The most pixels in the source, the result or any image between them.
  std::int64_t most_pixels(Shape source) const;
  /// Splits off a first operation that scales, so that a caller can give it a smaller source.
  std::optional<LeadingScale> leading_scale(Size source) const;

  bool operator==(const Pipeline&) const = default;

private:
  template <typename Member, typename Value> Pipeline& set(int slot, Member member, Value value);

  std::vector<Operation> operations_;
  Settings settings_;
  std::array<bool, 5> setting_used_{};
  std::size_t first_own_ = 0; ///< Operations before this one came from `then`.
};

/// A pipeline is the same as `resample(window, size)` under `settings`, followed by `rest`.
struct LeadingScale {
  Window window;
  Size size;
  Settings settings;
  Pipeline rest;
};

/// Command-line text that `Pipeline::parse` reads back.
std::string to_string(const Pipeline& pipeline);

/// An operation or setting that `Pipeline::parse` knows, for help and completion.
struct OptionHelp {
  std::string name;    ///< Without the dashes.
  std::string alias;   ///< Another spelling, or empty.
  std::string syntax;  ///< "SIGMA[,AMOUNT]"; empty if it takes no value.
  std::string example; ///< A right value.
  std::string help;
  bool is_setting = false;
};
std::vector<OptionHelp> pipeline_options();

} // namespace texel
