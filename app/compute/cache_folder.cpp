#include "compute/cache_folder.hpp"

#include "core/environment.hpp"

#include <fmt/core.h>

namespace texel {

std::string cache_folder() {
  return folder_from_environment(
      {{"TEXEL_CACHE_DIR"}, {"XDG_CACHE_HOME", "/texel"}, {"HOME", "/.cache/texel"}}, "");
}

std::string fingerprint(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

} // namespace texel
