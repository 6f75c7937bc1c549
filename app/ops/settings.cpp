#include "ops/settings.hpp"

#include "core/text.hpp"
#include "ops/arguments.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace texel {

template <> struct Names<TransferCurve::Law> {
  static constexpr std::string_view what = "curve";
  static constexpr std::array<std::string_view, 3> names = {"power", "pq", "hlg"};
};

namespace {

constexpr Limits opacity_limits{"the opacity", 0, 1};
constexpr Limits margin_limits{"the margin", -largest_side, largest_side};
constexpr Limits overlay_width_limits{"the width", 0.001, largest_side};

/// The word "default" unsets a setting.
bool is_default(std::string_view text) { return lower_case(text) == "default"; }

template <typename Read> auto unless_default(std::string_view text, Read read) {
  return is_default(text) ? std::nullopt : std::optional(read(text));
}

template <typename Value, typename Print>
std::string or_default(const std::optional<Value>& value, Print print) {
  return value ? std::string(print(*value)) : "default";
}

Gravity read_gravity(std::string_view text) {
  const std::string word = replaced(lower_case(text), "center", "centre");
  for (const Gravity gravity : all_values<Gravity>()) {
    if (word == replaced(std::string(name_of(gravity)), "-", "")) {
      return gravity;
    }
  }
  return parse_name<Gravity>(text);
}

double read_opacity(std::string_view text) {
  return text.ends_with('%') ? Limits{"a percentage", 0, 100}.read_length(text).of(1)
                             : opacity_limits.read(text);
}

TransferCurve read_curve(std::string_view text) {
  std::vector<std::string_view> parts = split(text, ',');
  parts.resize(5);
  const auto part = [&](std::size_t index) {
    return Limits{"each part", 0, 1e6}.read(parts[index]);
  };
  return {parse_name<TransferCurve::Law>(parts[0]), part(1), part(2), part(3), part(4)};
}

std::string colour_text(Colour colour) {
  const auto [red, green, blue, alpha] = colour;
  const std::string levels =
      fmt::format("{:g},{:g},{:g},{:g}", red * 255, green * 255, blue * 255, alpha * 255);
  return Colour::parse(levels) == colour
             ? levels
             : fmt::format("'srgb({},{},{},{})'", red, green, blue, alpha);
}

void read_macro(Pipeline& to, const TypedSetting& typed) {
  const std::size_t equals = typed.text.find('=');
  const std::string name(stripped(typed.text.substr(0, equals)));
  if (equals != std::string_view::npos) {
    to.define(name, std::string(stripped(typed.text.substr(equals + 1))));
  } else {
    is_default(name) ? to.define(std::nullopt) : to.define(name);
  }
}

std::string print_macros(const Settings& settings) {
  std::string options = "--define default";
  for (const auto& [name, value] : settings.macros) {
    options += " --define " + shell_word(fmt::format("{}={}", name, value));
  }
  return options;
}

void read_kernel_input(Pipeline& to, const TypedSetting& typed) {
  to.kernel_input(unless_default(typed.text, [&](std::string_view name) {
    return std::pair(std::string(name), layer_named(name, typed.load));
  }));
}

} // namespace

std::span<const SettingEntry> setting_entries() {
  using Typed = const TypedSetting&;
  using Now = const Settings&;
  static const std::vector<SettingEntry> entries = {
      {"filter", "NAME", "bicubic",
       fmt::format("{}; the first scales by default, and bilinear rotates",
                   fmt::join(Names<Filter>::names, ", ")),
       [](Pipeline& to, Typed typed) { to.filter(unless_default(typed.text, parse_name<Filter>)); },
       [](Now now) { return "--filter " + or_default(now.filter, name_of<Filter>); }},
      {"edge", "MODE", "mirror",
       fmt::format("What filters see outside the image: {}", fmt::join(Names<Edge>::names, ", ")),
       [](Pipeline& to, Typed typed) { to.edge(parse_name<Edge>(typed.text)); },
       [](Now now) { return fmt::format("--edge {}", name_of(now.edge)); }},
      {"linear", "", "", "Filter and blend in linear light instead of on the stored values",
       [](Pipeline& to, Typed) { to.linear(); },
       [](Now now) { return std::string(now.linear ? "--linear" : "--no-linear"); }},
      {"no-linear", "", "", "Go back to the stored values",
       [](Pipeline& to, Typed) { to.linear(false); }},
      {"background", "COLOUR", "white",
       "A name, #rrggbb or R,G,B; by default transparent where possible, else white",
       [](Pipeline& to, Typed typed) {
         is_default(typed.text) ? to.background(std::nullopt)
                                : to.background(Colour::parse(typed.text));
       },
       [](Now now) { return "--background " + or_default(now.background, colour_text); }},
      {"curve", "LAW,EXPONENT,OFFSET,KNEE,SLOPE", "power,2.2,0,0,1", "",
       [](Pipeline& to, Typed typed) { to.curve(read_curve(typed.text)); },
       [](Now now) {
         const auto [law, exponent, offset, knee, slope] = now.curve;
         return fmt::format("--curve {},{},{},{},{}", name_of(law), exponent, offset, knee, slope);
       }},
      {"gravity", "SIDE", "south-east",
       "Where --cover, --pad, --crop and --overlay go: centre, north, north-east ... north-west; "
       "auto crops to the most detail",
       [](Pipeline& to, Typed typed) { to.gravity(unless_default(typed.text, read_gravity)); },
       [](Now now) { return "--gravity " + or_default(now.gravity, name_of<Gravity>); }},
      {"no-enlarge", "", "", "Let --resize, --cover and --pad shrink an image but never enlarge it",
       [](Pipeline& to, Typed) { to.no_enlarge(); },
       [](Now now) { return std::string(now.enlarges ? "--enlarge" : "--no-enlarge"); }},
      {"enlarge", "", "", "Let them enlarge again",
       [](Pipeline& to, Typed) { to.no_enlarge(false); }},
      {"opacity", "F", "0.5", "Of an overlay, from 0 to 1 or in %",
       [](Pipeline& to, Typed typed) { to.opacity(read_opacity(typed.text)); },
       [](Now now) { return fmt::format("--opacity {}", now.opacity); }},
      {"margin", "N", "2%",
       "From an overlay to the sides that --gravity names, in pixels or % of the image's width",
       [](Pipeline& to, Typed typed) { to.margin(margin_limits.read_length(typed.text)); },
       [](Now now) { return "--margin " + to_string(now.margin); }},
      {"overlay-width", "N", "20%", "Scale an overlay to this width, in pixels or % of the image's",
       [](Pipeline& to, Typed typed) {
         is_default(typed.text) ? to.overlay_width(std::nullopt)
                                : to.overlay_width(overlay_width_limits.read_length(typed.text));
       },
       [](Now now) {
         return "--overlay-width " +
                or_default(now.overlay_width, [](Length width) { return to_string(width); });
       }},
      {"define", "NAME[=VALUE]", "STRENGTH=0.5", "A macro for --kernel", read_macro, print_macros,
       false, "D"},
      {"kernel-input", "FILE", "second.png", "The image that a --kernel reads with other(dx, dy)",
       read_kernel_input,
       [](Now now) {
         return "--kernel-input " + or_default(now.kernel_input, [](const auto& named) {
                  return shell_word(named.first);
                });
       },
       true},
  };
  return entries;
}

void check_settings(const Settings& settings) {
  const auto [red, green, blue, alpha] = settings.background.value_or(Colour{});
  for (const double part : {red, green, blue, alpha}) {
    Limits{"each part of a background colour", 0, 1}.checked(part);
  }
  const TransferCurve& curve = settings.curve;
  Limits{"a transfer curve's exponent", 0.05, 20}.checked(curve.exponent);
  Limits{"a transfer curve's offset", 0, 1e6}.checked(curve.offset);
  Limits{"a transfer curve's knee", 0, 1e6}.checked(curve.knee);
  Limits{"a transfer curve's slope", 1e-6, 1e6}.checked(curve.slope);
  opacity_limits.checked(settings.opacity);
  margin_limits.checked(settings.margin.value);
  overlay_width_limits.checked(settings.overlay_width.value_or(Length{1}).value);
  if (settings.kernel_input) {
    check_layer(settings.kernel_input->second);
  }
}

void check_macro(std::string_view name, std::string_view value) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto suits_name = [&](char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'A' && letter <= 'Z');
  };
  if (name.empty() || is_digit(name.front()) ||
      !std::ranges::all_of(upper_case(name), suits_name)) {
    throw UsageError("a macro's name has letters, digits and underscores, and no digit first");
  }
  if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos ||
      value.ends_with('\\')) {
    throw UsageError("a macro's value must stay on one line");
  }
}

} // namespace texel
