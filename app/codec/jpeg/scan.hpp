#pragma once

#include "codec/jpeg/common.hpp"
#include "core/jpeg_scan.hpp"

namespace texel {

/// The scan that starts at `offset`, if the file is of a kind that the kernels decode.
std::optional<JpegScan> scan_of(jpeg_decompress_struct& info, const Source& source,
                                std::uint64_t offset);

} // namespace texel
