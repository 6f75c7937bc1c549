#pragma once

#include "listing/syntax.hpp"

namespace texel::listing {

/// Resolves the macros and conditions as an OpenCL C 1.2 compiler without extensions would, and
/// keeps the comments on what is left. Throws a UsageError with the preprocessor's complaint.
Program preprocessed(std::string_view source);

} // namespace texel::listing
