#pragma once

#include <filesystem>

namespace texel {

/// Where PoCL keeps the programs that it has compiled.
std::filesystem::path pocl_cache_folder();

/// Removes compiled files of no length, which a power cut leaves behind and on which PoCL aborts.
/// `below` is one program's folder, or empty for all.
void repair_pocl_cache(const std::filesystem::path& below = {});

} // namespace texel
