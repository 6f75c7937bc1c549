#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace texel {

/// `bytes` starts with a byte order mark. Throws a UsageError if it is not UTF-16.
std::string utf16_to_utf8(std::string_view bytes);

/// Writes control characters and bytes that are not UTF-8 as `\x1b`, so that a file's name can
/// neither steer the terminal nor fake a line.
std::string printable(std::string_view text);

/// UTF-8 on one line, from text that is in either encoding.
std::string utf8_or_latin1(std::string_view text);

std::string base64(std::span<const std::uint8_t> bytes);

} // namespace texel
