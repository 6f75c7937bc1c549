#pragma once

#include "listing/syntax.hpp"

namespace texel::listing {

/// With a statement to a line, indented, and broken to fit 100 columns.
std::string laid_out(const Program& program);

} // namespace texel::listing
