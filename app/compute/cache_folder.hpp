#pragma once

#include <string>

namespace texel {

/// TEXEL_CACHE_DIR, or else texel's part of the user's cache folder. Empty if the user has none.
std::string cache_folder();

/// Sixteen hexadecimal digits that name a cache file, or show that it is whole.
std::string fingerprint(const std::string& text);

} // namespace texel
