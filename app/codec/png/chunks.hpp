#pragma once

#include "codec/backend.hpp"

#include <string>

namespace texel {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngChunk {
  std::string type;
  std::uint64_t offset = 0; ///< Of its length field.
  std::uint32_t length = 0;

  std::uint64_t end() const { return offset + 12 + length; }
  bool holds_pixels() const { return type == "IDAT" || type == "fdAT"; }
};

/// The chunk whose first eight bytes are `head`.
PngChunk parse_chunk_head(ByteSpan head, std::uint64_t offset);
PngChunk chunk_at(const Source& source, std::uint64_t offset);
/// Every chunk but the pixel data, and last any that the end of the file cuts short.
std::vector<PngChunk> list_png_chunks(const Source& source);
/// Checks the CRC.
Bytes read_chunk(const Source& source, const PngChunk& chunk);
void append_chunk(Bytes& file, std::string_view type, ByteSpan data);

std::uint32_t png_crc(std::uint32_t so_far, ByteSpan bytes);

// The chunks that a picture can do without. One that is damaged is passed over.
void read_png_metadata(const Source& source, const std::vector<PngChunk>& chunks, Reader& reader);
/// Also writes the palette, since some of them must come before it and some after.
void append_png_metadata(Bytes& file, const Frame& frame, ByteSpan header);

} // namespace texel
