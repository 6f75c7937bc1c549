#include "listing/constants.hpp"

#include "core/text.hpp"

#include <array>
#include <climits>
#include <cmath>

namespace texel::listing {
namespace {

/// From the loosest binding to the tightest.
constexpr std::array<std::string_view, 10> binary_operators = {
    "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

std::optional<Constant> literal_value(std::string_view text) {
  const bool is_float = text.contains('.') && text.ends_with('f');
  const bool is_decimal = text.find_first_not_of("0123456789") == std::string_view::npos &&
                          (text == "0" || text[0] != '0');
  const std::optional<double> value =
      parse_number(text.substr(0, text.size() - (is_float ? 1 : 0)));
  if (!value || !(is_float || (is_decimal && *value <= INT_MAX))) {
    return std::nullopt;
  }
  return Constant{is_float ? static_cast<float>(*value) : *value, is_float};
}

std::optional<bool> compared(double a, std::string_view sign, double b) {
  if (is_among(sign, "&& ||")) {
    return sign == "&&" ? a != 0 && b != 0 : a != 0 || b != 0;
  }
  if (!is_among(sign, "== != < > <= >=")) {
    return std::nullopt;
  }
  return sign == "!=" ? a != b : sign.contains(a < b ? '<' : a > b ? '>' : '=');
}

/// Arithmetic on floats is left to the device, whose rounding may differ.
std::optional<Constant> combined(Constant first, std::string_view sign, Constant second) {
  const double a = first.value;
  const double b = second.value;
  if (const std::optional<bool> truth = compared(a, sign, b)) {
    return Constant{*truth ? 1.0 : 0.0};
  }
  const bool divides = is_among(sign, "/ %");
  if (first.is_float || second.is_float || (divides ? b == 0 : !is_among(sign, "+ - *"))) {
    return std::nullopt;
  }
  const double value = sign == "+"   ? a + b
                       : sign == "-" ? a - b
                       : sign == "*" ? a * b
                       : sign == "/" ? std::trunc(a / b)
                                     : std::fmod(a, b);
  return std::abs(value) <= INT_MAX ? std::optional(Constant{value}) : std::nullopt;
}

} // namespace

std::optional<Constant> constant_value(TokenSpan expression) {
  const auto is_unknown = [](const Token& token) {
    return token.kind == Kind::word || is_among(token.text, "? ,");
  };
  if (expression.empty() || any_token(expression, is_unknown)) {
    return std::nullopt;
  }
  for (const std::string_view signs : binary_operators) {
    for (std::size_t i = expression.size() - 1; i > 0; --i) {
      if (is_among(expression[i].text, signs) && is_operand(expression.subspan(i - 1, 1))) {
        const auto first = constant_value(expression.first(i));
        const auto second = constant_value(expression.subspan(i + 1));
        return first && second ? combined(*first, expression[i].text, *second) : std::nullopt;
      }
    }
  }
  const Token& front = expression.front();
  if (expression.size() == 1) {
    return front.is("(")                ? constant_value(front.inside)
           : front.kind == Kind::number ? literal_value(front.text)
                                        : std::nullopt;
  }
  const std::optional<Constant> operand = constant_value(expression.subspan(1));
  return operand && is_among(front.text, "! -") ? combined({}, front.is("!") ? "==" : "-", *operand)
                                                : std::nullopt;
}

} // namespace texel::listing
