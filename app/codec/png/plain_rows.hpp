#pragma once

#include "codec/png/chunks.hpp"

struct inflate_state;

namespace texel {

/// Decodes the commonest PNGs, whose stored rows are already texel's: 8-bit, with no
/// colour key or interlacing. With ISA-L's inflate this takes half of libpng's time.
class PlainPngRows {
public:
  PlainPngRows(const Source& source, std::uint64_t first_idat, Shape shape);
  ~PlainPngRows();

  void read(MutableView rows);

private:
  void inflate_band();
  /// Returns how much of `target` is left over at the end of the stream.
  std::size_t inflate_into(std::span<std::uint8_t> target);
  void gather_input();
  void start_chunk();

  SourceCursor file_;
  bool in_idat_ = false;
  std::size_t chunk_left_ = 0;
  std::uint32_t crc_ = 0;
  Bytes input_;
  std::unique_ptr<inflate_state> inflater_;
  std::size_t stored_row_bytes_;
  std::size_t rows_to_inflate_;
  Bytes band_;
  std::size_t band_used_ = 0;
  Bytes last_row_;
};

} // namespace texel
