#pragma once

#include <string>
#include <string_view>

namespace texel::listing {

/// A program that the planner joined, rewritten for a person: with its macros resolved, and without
/// the branches, functions and parameters that it does not use. It compiles alone, and its kernels
/// take the same arguments and do the same work. A user's own statements are left as they are.
///
/// Throws a UsageError if a user's code is too broken to read.
std::string readable(std::string_view program_text);

} // namespace texel::listing
