#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace texel::learn {

/// The first function of each name in C-like source, with the comment above it and without its
/// indentation. A name that is not there is left out.
std::string excerpts(std::string_view source, const std::vector<std::string_view>& names);

/// The macros and constants of an OpenCL C source that `code` mentions, to put before it.
std::string constants_in(std::string_view source, std::string_view code);

/// How many names in a kernel start with `prefix`. Comments do not count.
int names_in_kernel(std::string_view source, std::string_view kernel, std::string_view prefix);

} // namespace texel::learn
