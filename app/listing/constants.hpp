#pragma once

#include "listing/syntax.hpp"

#include <optional>

namespace texel::listing {

struct Constant {
  double value = 0;
  bool is_float = false;
};

/// Of an expression of plain `int` and `float` literals. Nothing for any other.
std::optional<Constant> constant_value(TokenSpan expression);

} // namespace texel::listing
