#pragma once

#include "listing/syntax.hpp"

namespace texel::listing {

/// Works out what the macros have made constant, and removes the branches that cannot be taken,
/// the constants that nothing reads and spare brackets.
void fold_constants(Tokens& code);

} // namespace texel::listing
