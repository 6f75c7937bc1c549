#pragma once

#include "codec/png/filters.hpp"
#include "platform/io.hpp"

namespace texel {

class BandDeflater;

/// Filters and deflates the rows of one picture into a zlib stream, which it hands on in pieces.
class PngRowCompressor {
public:
  PngRowCompressor(PngRowLayout layout, int effort, std::function<void(ByteSpan)> take);
  ~PngRowCompressor();

  /// Takes a row as the file stores it.
  void add(ByteSpan row);
  void finish();

private:
  struct Choice {
    PngFilter filter = PngFilter::none;
    int zlib_level = 0; ///< 0 for ISA-L.
  };

  std::size_t band_height() const { return rows_.size() / layout_.bytes - 1; }

  ByteSpan filter_rows(PngFilter filter, std::size_t count, std::size_t step);
  ByteSpan compress_with(int zlib_level, ByteSpan data);
  Choice choose();
  void compress_band();

  PngRowLayout layout_;
  int effort_;
  std::function<void(ByteSpan)> take_;
  Bytes rows_; ///< The band, after the row above it.
  Bytes filtered_;
  std::unique_ptr<BandDeflater> deflater_;
  std::uint32_t checksum_ = 1;
  Bytes output_ = {0x78, 0x9c}; ///< zlib's header
};

} // namespace texel
