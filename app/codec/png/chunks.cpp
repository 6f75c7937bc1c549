#include "codec/png/chunks.hpp"

#include <isa-l/crc.h>

namespace texel {

PngChunk parse_chunk_head(ByteSpan head, std::uint64_t offset) {
  return {std::string(text_of(slice(head, 4, 4))), offset,
          static_cast<std::uint32_t>(big_endian(head, 0, 4))};
}

PngChunk chunk_at(const Source& source, std::uint64_t offset) {
  std::array<std::uint8_t, 8> head{};
  source.read(offset, head);
  return parse_chunk_head(head, offset);
}

std::vector<PngChunk> list_png_chunks(const Source& source) {
  std::vector<PngChunk> chunks;
  PngChunk chunk;
  for (std::uint64_t offset = png_signature.size();
       chunk.type != "IEND" && offset + 8 <= source.size(); offset = chunk.end()) {
    chunk = chunk_at(source, offset);
    if (!chunk.holds_pixels() || chunk.end() > source.size()) {
      chunks.push_back(chunk);
    }
    if (chunks.size() > 1'000'000) {
      throw_damaged("PNG", "it has more than a million chunks that are not pixels");
    }
  }
  return chunks;
}

Bytes read_chunk(const Source& source, const PngChunk& chunk) {
  Bytes data = source.read(chunk.offset + 8, std::uint64_t{chunk.length} + 4);
  const std::uint64_t stored_crc = big_endian(data, chunk.length, 4);
  data.resize(chunk.length);
  if (png_crc(png_crc(0, bytes_of(chunk.type)), data) != stored_crc) {
    throw_damaged("PNG", chunk.type + ": CRC error");
  }
  return data;
}

void append_chunk(Bytes& file, std::string_view type, ByteSpan data) {
  append_big_endian(file, data.size(), 4);
  append(file, bytes_of(type));
  append(file, data);
  append_big_endian(file, png_crc(png_crc(0, bytes_of(type)), data), 4);
}

std::uint32_t png_crc(std::uint32_t so_far, ByteSpan bytes) {
  return crc32_gzip_refl(so_far, bytes.data(), bytes.size());
}

} // namespace texel
