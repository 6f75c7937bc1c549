#pragma once

// Numbers and text inside files. Reading past the end of the bytes is a truncated file.

#include "platform/io.hpp"

#include <string_view>

namespace texel {

/// "damaged PNG: `cause`"
[[noreturn]] void throw_damaged(std::string_view what, std::string_view cause);

ByteSpan slice(ByteSpan bytes, std::size_t offset, std::size_t count);
std::uint64_t big_endian(ByteSpan bytes, std::size_t offset, int count);
std::uint64_t little_endian(ByteSpan bytes, std::size_t offset, int count);
bool has_text(ByteSpan bytes, std::size_t offset, std::string_view text);

void append(Bytes& bytes, ByteSpan more);
void append_big_endian(Bytes& bytes, std::uint64_t value, int count);
void append_little_endian(Bytes& bytes, std::uint64_t value, int count);
Bytes joined(std::string_view prefix, ByteSpan rest);

inline ByteSpan bytes_at(const void* data, std::size_t count) {
  return {static_cast<const std::uint8_t*>(data), count};
}
inline ByteSpan bytes_of(std::string_view text) { return bytes_at(text.data(), text.size()); }
inline Bytes copy_of(ByteSpan bytes) { return {bytes.begin(), bytes.end()}; }
inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool contains(ByteSpan bytes, std::string_view text) {
  return text_of(bytes).find(text) != std::string_view::npos;
}

/// A chunk's or a box's four letters, as a number and back.
inline std::uint32_t code_of(std::string_view type) { return big_endian(bytes_of(type), 0, 4); }
std::string type_of(std::uint32_t code);

} // namespace texel
