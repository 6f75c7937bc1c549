#include "ops/arguments.hpp"

#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "ops/geometry.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <sstream>

namespace texel {
namespace {

constexpr int largest_mask_side = 63;
constexpr int largest_user_radius = 100;
constexpr double largest_affine_shrink = 100;
constexpr std::size_t largest_kernel_bytes = 1 << 20;

template <typename Value> Value require(std::optional<Value> value, std::string_view need) {
  if (!value) {
    throw UsageError(std::string(need));
  }
  return *value;
}

double read_number(std::string_view text, const Number& number) {
  const auto value = parse_number(text);
  if (!value || *value < number.lowest || *value > number.highest ||
      (number.whole && *value != std::floor(*value))) {
    throw UsageError(fmt::format("{} must be a {}number from {} to {}", number.name,
                                 number.whole ? "whole " : "", number.lowest, number.highest));
  }
  return *value;
}

std::vector<double> read_numbers(std::string_view text, std::span<const Number> numbers) {
  const auto parts = split(text, ',');
  if (parts.size() > numbers.size()) {
    throw UsageError("it has too many values (the decimal mark is a point)");
  }
  std::vector<double> values;
  for (const Number& number : numbers) {
    const bool given = values.size() < parts.size();
    values.push_back(!given && number.fallback
                         ? *number.fallback
                         : read_number(given ? parts[values.size()] : "", number));
  }
  return values;
}

bool take_percent(std::string_view& text) {
  const bool found = text.ends_with('%');
  text.remove_suffix(found ? 1 : 0);
  return found;
}

double declared_radius(std::string_view source) {
  for (const std::string_view line : split(source, '\n')) {
    std::istringstream words{std::string(line.substr(0, line.find('/')))};
    char mark = 0;
    std::string directive;
    std::string name;
    std::string value;
    if (words >> mark >> directive >> name && mark == '#' && directive == "define" &&
        name == "RADIUS") {
      std::getline(words, value);
      return read_number(value, {"its RADIUS", 0, largest_user_radius, true});
    }
  }
  return unbounded;
}

} // namespace

void read_geometry(Operation& operation) {
  require(parse_geometry(operation.argument),
          "it needs a size above 0 in a form such as 800x600, 800, x600, 50% or 10000@");
}

void read_size(Operation& operation) {
  const Size size = require(parse_size(operation.argument), "it needs a width and a height");
  operation.numbers = {1.0 * size.width, 1.0 * size.height};
}

void read_region(Operation& operation) {
  const Rect region = require(parse_region(operation.argument), "it needs the form WxH+X+Y");
  operation.numbers = {1.0 * region.x, 1.0 * region.y, 1.0 * region.width, 1.0 * region.height};
}

void read_zoom(Operation& operation) {
  const auto parts = split(operation.argument, '@');
  const auto centre = split(parts.size() > 1 ? parts[1] : "50%,50%", ',');
  if (parts.size() > 2 || centre.size() != 2) {
    throw UsageError("it needs the form F or F@X,Y");
  }
  operation.numbers = {read_number(parts[0], {"F", 1e-4, 1e4})};
  for (std::string_view position : centre) {
    const bool is_share = take_percent(position);
    const double value = read_number(position, {"each of X and Y", -largest_side, largest_side});
    operation.numbers.push_back(is_share ? 0 : value);
    operation.numbers.push_back(is_share ? value / 100 : 0);
  }
}

void read_flip(Operation& operation) {
  const std::string word = lower_case(operation.argument);
  const bool spelled_out = word == "horizontal" || word == "vertical";
  const auto direction = parse_name<Flip>(spelled_out ? word.substr(0, 1) : word);
  operation.numbers = {direction == Flip::vertical ? 1.0 : 0.0};
}

void read_matrix(Operation& operation) {
  const std::vector<Number> six(6, {"each of the six values", -largest_side, largest_side});
  const std::vector<double> m = read_numbers(operation.argument, six);
  const double determinant = m[0] * m[4] - m[1] * m[3];
  const double widest = std::max(std::hypot(m[4], m[1]), std::hypot(m[3], m[0]));
  if (determinant == 0 || widest > largest_affine_shrink * std::abs(determinant)) {
    throw UsageError(fmt::format("it flattens the image, or shrinks it more than {} times",
                                 largest_affine_shrink));
  }
  operation.numbers = {m[4],  -m[1], m[1] * m[5] - m[4] * m[2],
                       -m[3], m[0],  m[3] * m[2] - m[0] * m[5]};
  for (double& value : operation.numbers) {
    value /= determinant;
  }
}

void read_mask(Operation& operation) {
  std::string text = lower_case(operation.argument);
  if (text == "emboss") {
    text = "-2,-1,0;-1,1,1;0,1,2";
  } else if (text == "laplacian") {
    text = "0,1,0;1,-4,1;0,1,0";
  } else if (text.ends_with(';')) {
    text.pop_back();
  }
  const auto rows = split(text, ';');
  const std::size_t width = split(rows.front(), ',').size();
  operation.numbers = {static_cast<double>(width), static_cast<double>(rows.size())};
  for (const std::string_view row : rows) {
    const auto values = split(row, ',');
    if (values.size() != width) {
      throw UsageError("its rows must be of one length");
    }
    for (const std::string_view value : values) {
      operation.numbers.push_back(read_number(value, {"each weight", -1e9, 1e9}));
    }
  }
  if (width % 2 == 0 || rows.size() % 2 == 0 || std::max(width, rows.size()) > largest_mask_side) {
    throw UsageError(fmt::format("the mask is {}x{}, but each side must be odd and at most {}",
                                 width, rows.size(), largest_mask_side));
  }
}

void read_level(Operation& operation) {
  std::string_view text = operation.argument;
  operation.numbers = {take_percent(text) ? read_number(text, {"a percentage", 0, 100}) * 255 / 100
                                          : read_number(text, {"T", 0, 255})};
}

void read_user_kernel(Operation& operation) {
  std::ifstream file(operation.argument, std::ios::binary);
  std::string text(largest_kernel_bytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(file.gcount());
  if (text.empty()) {
    throw UsageError("the file is missing, unreadable or empty");
  }
  if (text.size() > largest_kernel_bytes || text.find('\0') != std::string::npos) {
    throw UsageError("the file must be UTF-8 text of at most 1 MiB");
  }
  operation.source = without_byte_order_mark(text);
  std::erase_if(text, [](char letter) { return std::isspace(static_cast<unsigned char>(letter)); });
  if (text.find("pixel(PIXEL") == std::string::npos) {
    throw UsageError("the file must define the function float4 pixel(PIXEL)");
  }
  operation.numbers = {declared_radius(operation.source)};
}

Operation make_operation(const Entry& entry, std::string_view argument) {
  Operation operation{.name = std::string(entry.name), .argument = std::string(trim(argument))};
  if (!entry.takes_value()) {
    if (!operation.argument.empty()) {
      throw UsageError(fmt::format("--{} takes no value", entry.name));
    }
    return operation;
  }
  try {
    if (entry.read != nullptr) {
      entry.read(operation);
    } else {
      operation.numbers = read_numbers(operation.argument, entry.numbers);
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--{0} {1}: {2}; for example: --{0} {3}", entry.name,
                                 shell_word(argument), error.what(), shell_word(entry.example)));
  }
  return operation;
}

std::string syntax_of(const Entry& entry) {
  std::string syntax(entry.syntax);
  for (const Number& number : entry.numbers) {
    const std::string part = fmt::format("{}{}", syntax.empty() ? "" : ",", number.name);
    syntax += number.fallback ? "[" + part + "]" : part;
  }
  return syntax;
}

} // namespace texel
