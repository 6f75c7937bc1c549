#pragma once

// Flips and quarter turns only move a JPEG's coefficients and change their signs, so they need
// lose nothing.

#include "codec/jpeg/common.hpp"
#include "core/orientation.hpp"

namespace texel {

/// A side that is mirrored must be a whole number of blocks, or its padding would come first.
bool blocks_allow(const jpeg_decompress_struct& source, Orientation turn);

/// Gives `target` the source's size, tables and sampling, and returns its blocks, all turned. They
/// last as long as the source.
std::vector<jvirt_barray_ptr> turned_blocks(JpegInput& source, Orientation turn,
                                            jpeg_compress_struct& target);

} // namespace texel
