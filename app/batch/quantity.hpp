#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace texel::batch {

/// Reads `--memory`: "512M", "1.5 GiB", "2gb". Units are powers of 1024.
std::size_t parse_bytes(std::string_view text);

/// Reads `--max-bytes`: "200k", "1.5 MB", "64KiB". Units are powers of 1000 unless they have an i.
std::uint64_t parse_file_size(std::string_view text);

/// Reads `--max-pixels`: "2000000", "4e9", "2^31", "50M", "50 MP". Units are powers of 1000.
std::int64_t parse_pixel_count(std::string_view text);

/// Reads `--widths`: "320,640,1280". A repeated width counts once.
std::vector<int> parse_widths(std::string_view text);

} // namespace texel::batch
