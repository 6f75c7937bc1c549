// Rows are compressed in bands, each a run of deflate blocks that refers to no other band. So
// every band can take the filter and the compressor that suit it. On filtered photographs ISA-L
// comes within 4% of the best deflate in a tenth of zlib's time; drawings need zlib's long matches.

#include "codec/png/chunks.hpp"
#include "codec/png/filters.hpp"
#include "codec/png/png.hpp"
#include "codec/samples.hpp"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t png_band_bytes = 768 << 10;
constexpr std::size_t png_trial_bytes = 24 << 10;

/// Compresses to raw deflate blocks that end on a byte boundary and are never the final one.
class BandDeflater {
public:
  ByteSpan quickly(ByteSpan data) {
    make_room(data);
    isal_deflate_stateless_init(quick_.get());
    quick_->level = 1;
    quick_->level_buf = quick_memory_.data();
    quick_->level_buf_size = quick_memory_.size();
    quick_->flush = FULL_FLUSH;
    quick_->next_in = const_cast<std::uint8_t*>(data.data());
    quick_->avail_in = data.size();
    quick_->next_out = output_.data();
    quick_->avail_out = output_.size();
    const int status = isal_deflate_stateless(quick_.get());
    return result(status == COMP_OK, quick_->avail_out);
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

class PngWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    const auto [size, format] = frame.shape;
    layout_ = {frame.shape.row_bytes(), format.pixel_bytes()};
    rows_.reserve(std::min(png_band_bytes, frame.shape.bytes()) + 2 * layout_.bytes);
    rows_.resize(layout_.bytes);

    constexpr std::array<std::uint8_t, 4> colour_types = {0, 4, 2, 6};
    Bytes header;
    append_big_endian(header, size.width, 4);
    append_big_endian(header, size.height, 4);
    append(header, Bytes{static_cast<std::uint8_t>(8 * sample_bytes(format.depth)),
                         colour_types.at(format.channels - 1), 0, 0, 0});
    append(output_, bytes_of(png_signature));
    append_chunk(output_, "IHDR", header);
    append_png_metadata(output_, frame);
    append_chunk(output_, "IDAT", bytes_of("\x78\x9c")); // zlib's header
  }

  void write(View rows, int /*first_row*/) override {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      append(rows_, samples_of(rows, y));
      if (frame.shape.format.depth == Depth::u16) {
        swap_big_endian(std::span(rows_).last(layout_.bytes));
      }
      if (rows_.size() - layout_.bytes >= png_band_bytes) {
        write_band();
      }
    }
  }

  void finish() override {
    if (band_height() > 0) {
      write_band();
    }
    Bytes ending = {0x03, 0x00}; // An empty final block.
    append_big_endian(ending, checksum_, 4);
    append_chunk(output_, "IDAT", ending);
    append_chunk(output_, "IEND", {});
    setup.sink.write(output_);
  }

private:
  struct Choice {
    PngFilter filter = PngFilter::none;
    int zlib_level = 0; ///< 0 for ISA-L.
  };

  std::size_t band_height() const { return rows_.size() / layout_.bytes - 1; }

  /// Filters `count` rows of the band, `step` rows apart.
  ByteSpan filter_rows(PngFilter filter, std::size_t count, std::size_t step) {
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

  ByteSpan compress_with(int zlib_level, ByteSpan data) {
    return zlib_level == 0 ? deflater_.quickly(data) : deflater_.thoroughly(data, zlib_level);
  }

  /// Tries the filters on a few rows from all over the band.
  Choice choose() {
    const int effort = setup.options.effort.value_or(2);
    const int level = effort > 2 ? effort : 0;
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
    if (effort == 2 && (is_drawing || is_flat)) {
      return {is_drawing ? PngFilter::none : best.second, 6};
    }
    return {best.second, level};
  }

  void write_band() {
    const Choice choice = choose();
    const ByteSpan data = filter_rows(choice.filter, band_height(), 1);
    append_chunk(output_, "IDAT", compress_with(choice.zlib_level, data));
    checksum_ = isal_adler32(checksum_, data.data(), data.size());
    setup.sink.write(output_);
    output_.clear();
    rows_.erase(rows_.begin(), rows_.end() - static_cast<std::ptrdiff_t>(layout_.bytes));
  }

  PngRowLayout layout_;
  Bytes rows_; ///< The band, after the row above it.
  Bytes filtered_;
  BandDeflater deflater_;
  std::uint32_t checksum_ = 1;
  Bytes output_;
};

} // namespace

std::unique_ptr<Writer> create_png(WriterSetup setup) {
  return std::make_unique<PngWriter>(std::move(setup));
}

} // namespace texel
