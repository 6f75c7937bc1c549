#include "codec/png/plain_rows.hpp"

#include "codec/png/filters.hpp"
#include "codec/samples.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>

namespace texel {
namespace {

// ISA-L copies its 32 KB window on every call, so it gets large pieces on both sides.
constexpr std::size_t inflate_piece_bytes = 256 << 10;

} // namespace

PlainPngRows::PlainPngRows(const Source& source, std::uint64_t first_idat, Shape shape)
    : file_(source, first_idat), inflater_(std::make_unique<inflate_state>()),
      stored_row_bytes_(shape.row_bytes() + 1), rows_to_inflate_(shape.size.height),
      last_row_(shape.row_bytes()) {
  isal_inflate_init(inflater_.get());
  inflater_->crc_flag = ISAL_ZLIB;
  start_chunk();
}

PlainPngRows::~PlainPngRows() = default;

void PlainPngRows::read(MutableView rows) {
  const PngRowLayout layout{rows.shape.row_bytes(), rows.shape.format.pixel_bytes()};
  const std::uint8_t* above = last_row_.data();
  for (int y = 0; y < rows.shape.size.height; ++y) {
    if (band_used_ == band_.size()) {
      inflate_band();
    }
    const std::uint8_t* stored = &band_[band_used_];
    std::uint8_t* row = samples_of(rows, y).data();
    unfilter_png_row(static_cast<PngFilter>(stored[0]), layout, stored + 1, above, row);
    band_used_ += stored_row_bytes_;
    above = row;
  }
  std::copy_n(above, layout.bytes, last_row_.begin());
}

void PlainPngRows::inflate_band() {
  const std::size_t count = std::min(inflate_piece_bytes / stored_row_bytes_ + 1, rows_to_inflate_);
  band_.resize(count * stored_row_bytes_);
  band_used_ = 0;
  if (inflate_into(band_) > 0) {
    throw_damaged("PNG", "the pixel data is truncated");
  }
  rows_to_inflate_ -= count;
  if (rows_to_inflate_ == 0) {
    // Both checksums come after the last row. Like libpng, this lets surplus data pass.
    std::array<std::uint8_t, 64> surplus{};
    inflate_into(surplus);
    while (in_idat_) {
      gather_input();
    }
  }
}

std::size_t PlainPngRows::inflate_into(std::span<std::uint8_t> target) {
  inflate_state& state = *inflater_;
  state.next_out = target.data();
  state.avail_out = target.size();
  while (state.avail_out > 0 && state.block_state != ISAL_BLOCK_FINISH) {
    if (state.avail_in == 0) {
      gather_input();
    }
    const auto before = std::pair(state.avail_in, state.avail_out);
    if (isal_inflate(&state) != ISAL_DECOMP_OK) {
      throw_damaged("PNG", "the pixel data is corrupt");
    }
    if (before == std::pair(state.avail_in, state.avail_out) &&
        state.block_state != ISAL_BLOCK_FINISH) {
      throw_damaged("PNG", "the pixel data is truncated");
    }
  }
  return state.avail_out;
}

void PlainPngRows::gather_input() {
  input_.clear();
  while (in_idat_ && input_.size() < inflate_piece_bytes) {
    if (chunk_left_ > 0) {
      const ByteSpan piece = file_.take(chunk_left_);
      crc_ = png_crc(crc_, piece);
      append(input_, piece);
      chunk_left_ -= piece.size();
      continue;
    }
    std::array<std::uint8_t, 4> stored_crc{};
    file_.read(stored_crc);
    if (big_endian(stored_crc, 0, 4) != crc_) {
      throw_damaged("PNG", "IDAT: CRC error");
    }
    start_chunk();
  }
  inflater_->next_in = input_.data();
  inflater_->avail_in = input_.size();
}

void PlainPngRows::start_chunk() {
  std::array<std::uint8_t, 8> head{};
  if (file_.left() >= head.size()) { // The pixels may be the last thing in the file.
    file_.read(head);
  }
  const PngChunk chunk = parse_chunk_head(head, 0);
  in_idat_ = chunk.type == "IDAT";
  chunk_left_ = chunk.length;
  crc_ = png_crc(0, bytes_of(chunk.type));
}

} // namespace texel
