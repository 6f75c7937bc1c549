#include "codec/bytes.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

namespace texel {

void throw_damaged(std::string_view what, std::string_view cause) {
  throw Error(fmt::format("damaged {}: {}", what, cause));
}

ByteSpan slice(ByteSpan bytes, std::size_t offset, std::size_t count) {
  if (offset > bytes.size() || count > bytes.size() - offset) {
    throw_truncated();
  }
  return bytes.subspan(offset, count);
}

std::uint64_t big_endian(ByteSpan bytes, std::size_t offset, int count) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : slice(bytes, offset, count)) {
    value = value << 8 | byte;
  }
  return value;
}

std::uint64_t little_endian(ByteSpan bytes, std::size_t offset, int count) {
  return __builtin_bswap64(big_endian(bytes, offset, count)) >> (64 - 8 * count);
}

bool has_text(ByteSpan bytes, std::size_t offset, std::string_view text) {
  return offset <= bytes.size() && text_of(bytes).substr(offset).starts_with(text);
}

void append(Bytes& bytes, ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

void append_big_endian(Bytes& bytes, std::uint64_t value, int count) {
  while (count-- > 0) {
    bytes.push_back(static_cast<std::uint8_t>(value >> (8 * count)));
  }
}

void append_little_endian(Bytes& bytes, std::uint64_t value, int count) {
  append_big_endian(bytes, __builtin_bswap64(value) >> (64 - 8 * count), count);
}

std::string type_of(std::uint32_t code) {
  Bytes letters;
  append_big_endian(letters, code, 4);
  return std::string(text_of(letters));
}

Bytes joined(std::string_view prefix, ByteSpan rest) {
  Bytes bytes = copy_of(bytes_of(prefix));
  append(bytes, rest);
  return bytes;
}

} // namespace texel
