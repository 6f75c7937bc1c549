#pragma once

#include "codec/backend.hpp"

namespace texel {

/// Writes the levels of `Tiling::of_tiff` as tiled directories, the largest first.
std::unique_ptr<Writer> create_tiff_pyramid(WriterSetup setup);

} // namespace texel
