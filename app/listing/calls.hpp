#pragma once

#include "listing/syntax.hpp"

namespace texel::listing {

/// Removes the parameters that functions do not read. Where one of texel's own functions only
/// passes its arguments on, what it calls is called in its place. Kernels, and the helpers that a
/// user wrote, stay as they are.
void simplify_calls(Program& program);

} // namespace texel::listing
