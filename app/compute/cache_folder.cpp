#include "compute/cache_folder.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace texel {

std::string cache_folder() {
  for (const auto& [variable, below] : {std::pair{"TEXEL_CACHE_DIR", ""},
                                        {"XDG_CACHE_HOME", "/texel"},
                                        {"HOME", "/.cache/texel"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') {
      return std::string(value) + below;
    }
  }
  return "";
}

std::string fingerprint(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

} // namespace texel
