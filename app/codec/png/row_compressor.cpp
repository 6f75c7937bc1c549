// Rows are compressed in bands, each a run of deflate blocks that refers to no other band. So
// every band can take the filter and the compressor that suit it. On filtered photographs ISA-L
// comes within 4% of the best deflate in a tenth of zlib's time; drawings need zlib's long matches.

#include "codec/png/row_compressor.hpp"

#include "codec/bytes.hpp"

#include <texel/error.hpp>

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t png_band_bytes = 768 << 10;
constexpr std::size_t png_trial_bytes = 24 << 10;

} // namespace

/// Compresses to raw deflate blocks that end on a byte boundary and are never the final one.
class BandDeflater {
public:
  ByteSpan quickly(ByteSpan data) {
    make_room(data);
    isal_deflate_init(quick_.get());
    quick_->level = 1;
    quick_->level_buf = quick_memory_.data();
    quick_->level_buf_size = quick_memory_.size();
    quick_->next_out = output_.data();
    quick_->avail_out = output_.size();
    // At the start of a stream, ISA-L 2.30's fast loop hashes a register that holds an address, so
    // equal rows could give unequal files. A short first piece goes through its slow loop instead.
    const std::size_t lead = std::min<std::size_t>(data.size(), 8);
    bool succeeded = true;
    for (const ByteSpan piece : {data.first(lead), data.subspan(lead)}) {
      quick_->flush = SYNC_FLUSH;
      quick_->next_in = const_cast<std::uint8_t*>(piece.data());
      quick_->avail_in = piece.size();
      succeeded &= isal_deflate(quick_.get()) == COMP_OK && quick_->avail_in == 0;
    }
    return result(succeeded, quick_->avail_out);
  }

  ByteSpan thoroughly(ByteSpan data, int level) {
    make_room(data);
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
    stream.next_in = const_cast<std::uint8_t*>(data.data());
    stream.avail_in = data.size();
    stream.next_out = output_.data();
    stream.avail_out = output_.size();
    const int status = deflate(&stream, Z_SYNC_FLUSH);
    deflateEnd(&stream);
    return result(status == Z_OK, stream.avail_out);
  }

private:
  void make_room(ByteSpan data) {
    output_.resize(std::max(output_.size(), data.size() + data.size() / 8 + 1024));
  }

  ByteSpan result(bool succeeded, std::size_t room_left) const {
    if (!succeeded || room_left == 0) {
      throw Error("cannot compress the PNG's rows");
    }
    return {output_.data(), output_.size() - room_left};
  }

  std::unique_ptr<isal_zstream> quick_ = std::make_unique<isal_zstream>();
  Bytes quick_memory_ = Bytes(ISAL_DEF_LVL1_DEFAULT);
  Bytes output_;
};

PngRowCompressor::PngRowCompressor(PngRowLayout layout, int effort,
                                   std::function<void(ByteSpan)> take)
    : layout_(layout), effort_(effort), take_(std::move(take)), rows_(layout.bytes),
      deflater_(std::make_unique<BandDeflater>()) {
  rows_.reserve(png_band_bytes + 2 * layout.bytes);
}

PngRowCompressor::~PngRowCompressor() = default;

void PngRowCompressor::add(ByteSpan row) {
  if (rows_.size() - layout_.bytes >= png_band_bytes) {
    compress_band();
    take_(output_);
    output_.clear();
  }
  append(rows_, row);
}

void PngRowCompressor::finish() {
  compress_band();
  append(output_, Bytes{0x03, 0x00}); // An empty final block.
  append_big_endian(output_, checksum_, 4);
  take_(output_);
}

/// Filters `count` rows of the band, `step` rows apart.
ByteSpan PngRowCompressor::filter_rows(PngFilter filter, std::size_t count, std::size_t step) {
  const std::size_t stored_bytes = layout_.bytes + 1;
  filtered_.resize(std::max(filtered_.size(), count * stored_bytes));
  for (std::size_t y = 0; y < count; ++y) {
    const std::uint8_t* above = &rows_[(y * step + step / 2) * layout_.bytes];
    std::uint8_t* stored = &filtered_[y * stored_bytes];
    stored[0] = static_cast<std::uint8_t>(filter);
    filter_png_row(filter, layout_, above + layout_.bytes, above, stored + 1);
  }
  return {filtered_.data(), count * stored_bytes};
}

ByteSpan PngRowCompressor::compress_with(int zlib_level, ByteSpan data) {
  return zlib_level == 0 ? deflater_->quickly(data) : deflater_->thoroughly(data, zlib_level);
}

/// Tries the filters on a few rows from all over the band.
PngRowCompressor::Choice PngRowCompressor::choose() {
  const int level = effort_ > 2 ? effort_ : 0;
  const std::size_t count =
      std::min(png_trial_bytes * std::max(level, 1) / layout_.bytes + 1, band_height());
  const auto trial = [&](PngFilter filter) {
    return compress_with(level, filter_rows(filter, count, band_height() / count)).size();
  };
  const std::size_t unfiltered = trial(PngFilter::none);
  std::pair best{unfiltered, PngFilter::none};
  for (const PngFilter filter : {PngFilter::sub, PngFilter::up, PngFilter::paeth}) {
    best = std::min(best, {trial(filter), filter});
  }
  const std::size_t raw = count * layout_.bytes;
  const bool is_drawing = 3 * unfiltered < raw && 3 * best.first > 2 * unfiltered;
  const bool is_flat = 25 * best.first < raw;
  if (effort_ == 2 && (is_drawing || is_flat)) {
    return {is_drawing ? PngFilter::none : best.second, 6};
  }
  return {best.second, level};
}

void PngRowCompressor::compress_band() {
  const Choice choice = choose();
  const ByteSpan data = filter_rows(choice.filter, band_height(), 1);
  append(output_, compress_with(choice.zlib_level, data));
  checksum_ = isal_adler32(checksum_, data.data(), data.size());
  rows_.erase(rows_.begin(), rows_.end() - static_cast<std::ptrdiff_t>(layout_.bytes));
}

} // namespace texel
