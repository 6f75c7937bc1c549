#pragma once

#include <functional>
#include <string>

namespace texel {

// Compiled programs on disk. A key holds everything that the binary was made from.

/// Empty if the file is missing, damaged or for another key.
std::string load_binary(const std::string& key);

/// Asks for the binary only if there is somewhere to keep it. A failure to write is not an error.
void store_binary(const std::string& key, const std::function<std::string()>& binary);

} // namespace texel
