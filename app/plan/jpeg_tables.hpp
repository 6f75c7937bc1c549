// The tables that kernels/jpeg/huffman.cl decodes by.
#pragma once

#include "core/jpeg_scan.hpp"

#include <memory>

namespace texel::jpeg {

/// The first lookup takes this many bits. The second takes the rest of the longest code, and a
/// sign.
constexpr int first_bits = 11;
constexpr int second_bits = 17 - first_bits;
/// Each component has four tables for the first lookup.
constexpr int first_level_entries = 3 * 4 << first_bits;
/// Of each component's field in a sum of DC differences.
constexpr int dc_bits = 21;

/// Of a block that is being decoded, whose 64 coefficients are ints.
constexpr std::size_t block_bytes = 256;
constexpr int most_blocks_in_mcu = 10;
/// A block's states: a place from 0 to 63, plus any code's advance.
constexpr int states_per_block = 208;
/// They are there twice, and an error leads to the second half for good.
constexpr int state_count = 2 * most_blocks_in_mcu * states_per_block;

/// `scan_tables` and the codes after it, as one row of bytes. Null if a Huffman table is not a
/// valid one.
std::shared_ptr<const Image> tables_for(const JpegScan& scan);

} // namespace texel::jpeg
