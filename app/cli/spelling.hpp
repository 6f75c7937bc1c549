#pragma once

#include "options/options.hpp"

#include <span>

namespace texel::cli {

/// Throws a UsageError with texel's own spelling if a word is an option of ImageMagick, libvips or
/// cwebp, which would otherwise pass for a file's name.
void refuse_foreign_options(const Options& options, std::span<const std::string> words);

} // namespace texel::cli
