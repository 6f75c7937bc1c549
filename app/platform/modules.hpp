#pragma once

#include <filesystem>
#include <string_view>

namespace texel {

/// lib/texel, which is beside the shared library.
std::filesystem::path module_folder();

/// A build may leave a module out, and some are packaged apart.
bool has_module(std::string_view name);

/// Loads lib/texel/NAME.so for good, and finds a symbol in it. The Error says "cannot load `what`".
const void* module_symbol(std::string_view name, const char* symbol, std::string_view what);

} // namespace texel
