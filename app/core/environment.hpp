#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string>

namespace texel {

struct FolderVariable {
  const char* name;
  const char* below = ""; ///< Added to its value.
};

/// The folder that the first variable with a value names, or else `otherwise`.
inline std::string folder_from_environment(std::initializer_list<FolderVariable> variables,
                                           const char* otherwise) {
  for (const auto& [name, below] : variables) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
      return std::string(value) + below;
    }
  }
  return otherwise;
}

} // namespace texel
