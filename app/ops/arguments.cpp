#include "ops/arguments.hpp"

#include "core/placement.hpp"
#include "core/text.hpp"
#include "ops/perspective.hpp"

#include <texel/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

namespace texel {
namespace {

constexpr std::size_t largest_convolution_side = 63;
constexpr std::size_t largest_kernel_bytes = 1 << 20;
constexpr std::size_t largest_cube_bytes = 128 << 20;

constexpr Limits user_radius{"a kernel's RADIUS", 0, 100, false, true};
constexpr Limits zoom_factor{"F", 1e-4, 1e4};
constexpr Limits coordinate{"each of X and Y", -largest_side, largest_side};
constexpr Limits convolution_weight{"each weight", -1e9, 1e9};

template <typename Op> Syntax syntax_of(std::string_view form, auto read, auto print, auto check) {
  return {Op{}, std::string(form),
          [read](std::string_view text, const LayerLoader&, Action& action) {
            action = Op{read(text)};
          },
          [print](const Action& action) { return std::string(print(std::get<Op>(action))); },
          [check](const Action& action) { check(std::get<Op>(action)); }};
}

template <typename Value> Value require(std::optional<Value> value, std::string_view need) {
  if (!value) {
    throw UsageError(std::string(need));
  }
  return *value;
}

void check_size(Size size) {
  for (const int side : {size.width, size.height}) {
    Limits{"each side", 1, largest_side, false, true}.checked(side);
  }
}

const std::map<std::string, op::Convolve> named_convolutions = {
    {"emboss", {{{-2, -1, 0}, {-1, 1, 1}, {0, 1, 2}}}},
    {"laplacian", {{{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}}}};

op::Convolve read_convolution(std::string_view text) {
  if (const auto named = named_convolutions.find(lower_case(text));
      named != named_convolutions.end()) {
    return named->second;
  }
  op::Convolve convolve;
  for (const std::string_view row : split(text.substr(0, text.size() - text.ends_with(';')), ';')) {
    convolve.rows.emplace_back();
    for (const std::string_view weight : split(row, ',')) {
      convolve.rows.back().push_back(convolution_weight.read(weight));
    }
  }
  return convolve;
}

std::string print_convolution(const op::Convolve& convolve) {
  for (const auto& [name, named] : named_convolutions) {
    if (named == convolve) {
      return name;
    }
  }
  std::string text;
  for (const std::vector<double>& row : convolve.rows) {
    text += fmt::format("{}{}", text.empty() ? "" : ";", fmt::join(row, ","));
  }
  return text;
}

void check_convolution(const op::Convolve& convolve) {
  const std::size_t height = convolve.rows.size();
  const std::size_t width = height == 0 ? 0 : convolve.rows.front().size();
  for (const std::vector<double>& row : convolve.rows) {
    if (row.size() != width) {
      throw UsageError("its rows must be of one length");
    }
    for (const double weight : row) {
      convolution_weight.checked(weight);
    }
  }
  if (width % 2 == 0 || height % 2 == 0 || std::max(width, height) > largest_convolution_side) {
    throw UsageError(fmt::format("it has {}x{} weights, but each side must be odd and at most {}",
                                 width, height, largest_convolution_side));
  }
}

std::optional<int> declared_radius(std::string_view source) {
  for (const std::string_view line : split(source, '\n')) {
    std::istringstream words{std::string(line.substr(0, line.find('/')))};
    char mark = 0;
    std::string directive;
    std::string name;
    std::string value;
    if (words >> mark >> directive >> name && mark == '#' && directive == "define" &&
        name == "RADIUS") {
      std::getline(words, value);
      return static_cast<int>(user_radius.read(value));
    }
  }
  return std::nullopt;
}

std::string read_text(std::string_view path, std::size_t most_bytes) {
  std::ifstream file(std::string(path), std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 14> piece{}; file && text.size() <= most_bytes;) {
    file.read(piece.data(), piece.size());
    text.append(piece.data(), file.gcount());
  }
  if (text.empty()) {
    throw UsageError("the file is missing, unreadable or empty");
  }
  if (text.size() > most_bytes || text.contains('\0')) {
    throw UsageError(fmt::format("the file must be UTF-8 text (not UTF-16) of at most {} MiB",
                                 most_bytes >> 20));
  }
  return text.erase(0, text.size() - without_byte_order_mark(text).size());
}

op::Kernel read_kernel(std::string_view path) {
  const std::string source = read_text(path, largest_kernel_bytes);
  std::string text = source;
  std::erase_if(text, [](char letter) { return std::isspace(static_cast<unsigned char>(letter)); });
  if (!text.contains("pixel(PIXEL")) {
    throw UsageError("the file must define the function float4 pixel(PIXEL)");
  }
  return {std::string(path), source, declared_radius(source)};
}

} // namespace

double Limits::checked(std::optional<double> value) const {
  if (!value || !(*value >= lowest && *value <= highest) ||
      (is_whole && *value != std::floor(*value))) {
    throw UsageError(fmt::format("{} must be a {}number from {} to {}", name,
                                 is_whole ? "whole " : "", lowest, highest));
  }
  return *value;
}

double Limits::read(std::string_view text) const { return checked(parse_number(text)); }

Length Limits::read_length(std::string_view text) const {
  const bool is_percent = text.ends_with('%');
  return {read(text.substr(0, text.size() - is_percent)), is_percent};
}

std::string to_string(Length length) {
  return fmt::format("{}{}", length.value, length.is_percent ? "%" : "");
}

Syntax numbers_syntax(const Action& blank, const std::vector<Number>& numbers) {
  Syntax syntax{blank};
  for (const Number& number : numbers) {
    const std::string part =
        fmt::format("{}{}", syntax.form.empty() ? "" : ",", number.limits.name);
    syntax.form += number.limits.is_optional ? "[" + part + "]" : part;
  }
  syntax.read = [numbers](std::string_view text, const LayerLoader&, Action& action) {
    const auto parts = split(text, ',');
    if (parts.size() > numbers.size()) {
      throw UsageError("it has too many values (the decimal mark is a point)");
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (i < parts.size() || !numbers[i].limits.is_optional) {
        numbers[i].set(action, numbers[i].limits.read(i < parts.size() ? parts[i] : ""));
      }
    }
  };
  syntax.print = [blank, numbers](const Action& action) {
    std::string text;
    for (const Number& number : numbers) {
      if (!number.limits.is_optional || number.get(action) != number.get(blank)) {
        text += fmt::format("{}{}", text.empty() ? "" : ",", number.get(action));
      }
    }
    return text;
  };
  syntax.check = [numbers](const Action& action) {
    for (const Number& number : numbers) {
      number.limits.checked(number.get(action));
    }
  };
  return syntax;
}

Syntax resize_syntax() {
  const auto read = [](std::string_view text) {
    return require(parse_geometry(text),
                   "it needs a size above 0 in a form such as 800x600, 800, x600, 50% or 10000@");
  };
  return syntax_of<op::Resize>(
      "GEOMETRY", read, [](const op::Resize& resize) { return to_string(resize.geometry); },
      [](const op::Resize& resize) {
        if (resize.geometry.unit == Geometry::Unit::pixels) {
          const auto side = [](std::optional<double> given) {
            return static_cast<int>(given.value_or(1));
          };
          check_size({side(resize.geometry.width), side(resize.geometry.height)});
        }
      });
}

template <typename Op> Syntax size_syntax() {
  return syntax_of<Op>(
      "WxH",
      [](std::string_view text) {
        return require(parse_size(text), "it needs a width and a height");
      },
      [](const Op& sized) { return to_string(sized.size); },
      [](const Op& sized) { check_size(sized.size); });
}
template Syntax size_syntax<op::Cover>();
template Syntax size_syntax<op::Pad>();

Syntax zoom_syntax() {
  const auto read = [](std::string_view text) {
    const auto parts = split(text, '@');
    const auto centre = split(parts.size() > 1 ? parts[1] : "50%,50%", ',');
    if (parts.size() > 2 || centre.size() != 2) {
      throw UsageError("it needs the form F or F@X,Y");
    }
    return op::Zoom{zoom_factor.read(parts[0]),
                    {coordinate.read_length(centre[0]), coordinate.read_length(centre[1])}};
  };
  const auto print = [](const op::Zoom& zoom) {
    const auto [x, y] = zoom.centre;
    return zoom.centre == op::Zoom{}.centre
               ? fmt::format("{}", zoom.factor)
               : fmt::format("{}@{},{}", zoom.factor, to_string(x), to_string(y));
  };
  return syntax_of<op::Zoom>("F[@X,Y]", read, print, [](const op::Zoom& zoom) {
    zoom_factor.checked(zoom.factor);
    coordinate.checked(zoom.centre[0].value);
    coordinate.checked(zoom.centre[1].value);
  });
}

Syntax resample_syntax() {
  using op::Resample;
  constexpr double far = largest_side;
  const auto of_window = [](double Window::* member, Limits limits) {
    return number<Resample>([member](Resample& it) -> double& { return it.window.*member; },
                            limits);
  };
  const auto of_size = [](int Size::* member, std::string_view name) {
    return number<Resample>([member](Resample& it) -> int& { return it.size.*member; },
                            {name, 1, far});
  };
  return numbers_syntax(
      Resample{},
      {of_window(&Window::x, {"X", -far, far}), of_window(&Window::y, {"Y", -far, far}),
       of_window(&Window::width, {"W", 1e-6, far}), of_window(&Window::height, {"H", 1e-6, far}),
       of_size(&Size::width, "WIDTH"), of_size(&Size::height, "HEIGHT")});
}

Syntax crop_syntax() {
  const auto read = [](std::string_view text) {
    const Rect region = require(parse_region(text), "it needs the form WxH or WxH+X+Y");
    const bool has_corner = text.contains('+') || text.contains('-');
    return has_corner ? op::Crop{region.size(), {{region.x, region.y}}} : op::Crop{region.size()};
  };
  const auto print = [](const op::Crop& crop) {
    return to_string(crop.size) +
           (crop.corner ? fmt::format("{:+}", fmt::join(*crop.corner, "")) : "");
  };
  return syntax_of<op::Crop>("WxH[+X+Y]", read, print, [](const op::Crop& crop) {
    check_size(crop.size);
    for (const int offset : crop.corner.value_or(std::array{0, 0})) {
      coordinate.checked(offset);
    }
  });
}

Syntax flip_syntax() {
  const auto read = [](std::string_view text) {
    const std::string word = lower_case(text);
    return parse_name<Flip>(word == "horizontal" || word == "vertical" ? word.substr(0, 1) : word);
  };
  return syntax_of<op::Flip>(
      "h|v", read, [](op::Flip flip) { return name_of(flip.direction); }, [](op::Flip) {});
}

Syntax affine_syntax() {
  std::vector<Number> six;
  for (const std::string_view name : {"A", "B", "C", "D", "E", "F"}) {
    six.push_back(
        number<op::Affine>([i = six.size()](op::Affine& it) -> double& { return it.matrix.at(i); },
                           {name, -largest_side, largest_side}));
  }
  Syntax syntax = numbers_syntax(op::Affine{}, six);
  syntax.check = [check_each = syntax.check](const Action& action) {
    check_each(action);
    const auto [a, b, c, d, e, f] = inverse_of(std::get<op::Affine>(action).matrix);
    if (!(std::hypot(a, b) <= largest_warp_shrink && std::hypot(d, e) <= largest_warp_shrink)) {
      throw UsageError(fmt::format("it flattens the image, or shrinks it more than {} times",
                                   largest_warp_shrink));
    }
  };
  return syntax;
}

Syntax perspective_syntax() {
  const auto read = [](std::string_view text) {
    op::Perspective perspective;
    const auto parts = split(text, ',');
    if (parts.size() != perspective.corners.size()) {
      throw UsageError("it needs X and Y of four corners (the decimal mark is a point)");
    }
    std::ranges::transform(parts, perspective.corners.begin(),
                           std::bind_front(&Limits::read_length, coordinate));
    return perspective;
  };
  const auto print = [](const op::Perspective& perspective) {
    const auto text_of = [](Length length) { return to_string(length); };
    return fmt::format("{}", fmt::join(perspective.corners | std::views::transform(text_of), ","));
  };
  return syntax_of<op::Perspective>(
      "X1,Y1,...,X4,Y4", read, print, [](const op::Perspective& perspective) {
        for (const Length length : perspective.corners) {
          coordinate.checked(length.value);
        }
        // Where pixels and percentages are mixed, the shape depends on the image.
        const auto in_percent = std::ranges::count_if(perspective.corners, &Length::is_percent);
        if (in_percent == 0 || in_percent == 8) {
          quadrilateral_of(perspective.corners, {100, 100});
        }
      });
}

Syntax convolve_syntax() {
  return syntax_of<op::Convolve>("WEIGHTS", read_convolution, print_convolution, check_convolution);
}

Syntax kernel_syntax() {
  Syntax syntax = syntax_of<op::Kernel>("FILE.cl", read_kernel, std::mem_fn(&op::Kernel::path),
                                        [](const op::Kernel&) {});
  syntax.names_file = true;
  return syntax;
}

std::optional<int> radius_of(const op::Kernel& kernel, const Settings& settings) {
  const auto macro = settings.macros.find("RADIUS");
  return macro == settings.macros.end() ? kernel.radius
                                        : static_cast<int>(user_radius.read(macro->second));
}

template <typename Op> Syntax level_syntax(double Op::* member, std::string_view name) {
  Syntax syntax = one_number(member, {name, 0, 255});
  syntax.read = [member, name](std::string_view text, const LayerLoader&, Action& action) {
    std::get<Op>(action).*member =
        text.ends_with('%') ? Limits{"a percentage", 0, 100}.read_length(text).value * 255 / 100
                            : Limits{name, 0, 255}.read(text);
  };
  return syntax;
}
template Syntax level_syntax(double op::Trim::*, std::string_view);

Syntax threshold_syntax() {
  const Syntax level = level_syntax(&op::Threshold::level, "T");
  Syntax syntax = level;
  syntax.read = [level](std::string_view text, const LayerLoader& load, Action& action) {
    if (lower_case(text) == "otsu") {
      action = op::Threshold{.by_otsu = true};
    } else {
      level.read(text, load, action);
    }
  };
  syntax.print = [level](const Action& action) {
    return std::get<op::Threshold>(action).by_otsu ? "otsu" : level.print(action);
  };
  return syntax;
}

Syntax auto_levels_syntax() {
  static constexpr Limits percent{"PERCENT", 0, 49};
  Syntax syntax = one_number(&op::AutoLevels::percent, percent);
  syntax.read = [](std::string_view text, const LayerLoader&, Action& action) {
    action = op::AutoLevels{percent.read_length(text).value};
  };
  return syntax;
}

Syntax lut_syntax() {
  const auto read = [](std::string_view path) {
    return op::Lut{std::string(path),
                   std::make_shared<ColourTable>(parse_cube(read_text(path, largest_cube_bytes)))};
  };
  Syntax syntax =
      syntax_of<op::Lut>("FILE.cube", read, std::mem_fn(&op::Lut::path), [](const op::Lut&) {});
  syntax.names_file = true;
  return syntax;
}

Layer layer_named(std::string_view name, const LayerLoader& load) {
  if (!load || name.empty()) {
    throw UsageError(load ? "it needs an image file"
                          : "the library reads no files, so Pipeline::parse needs a loader");
  }
  return load(std::string(name));
}

void check_layer(const Layer& layer) {
  if (!layer.pixels || layer.pixels->view().data == nullptr) {
    throw UsageError("it has no pixels");
  }
  Limits{"its orientation", 1, 8}.checked(layer.orientation);
}

template <typename Op> Syntax layer_syntax() {
  const auto read = [](std::string_view name, const LayerLoader& load, Action& action) {
    action = Op{std::string(name), layer_named(name, load)};
  };
  const auto check = [](const Action& action) { check_layer(std::get<Op>(action).layer); };
  return {Op{},  "FILE", read, [](const Action& action) { return std::get<Op>(action).name; },
          check, true};
}
template Syntax layer_syntax<op::Overlay>();
template Syntax layer_syntax<op::Mask>();

} // namespace texel
