#include "codec/canvas.hpp"
#include "codec/png/chunks.hpp"
#include "codec/png/png.hpp"
#include "codec/png/row_compressor.hpp"
#include "codec/samples.hpp"

#include <cmath>
#include <numeric>

namespace texel {
namespace {

/// An animation's later frames are stored as the rectangle that changed.
class PngWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    if (frames_done_ == 0) {
      start_file();
    }
    if (setup.sequence.frames > 1) {
      current_ = Image(frame.shape);
    } else {
      start_rows(frame.shape);
    }
  }

  void write(View rows, int first_row) override {
    if (setup.sequence.frames == 1) {
      add_rows(rows);
      return;
    }
    copy_pixels(rows, current_.view().rows(first_row, rows.shape.size.height));
    if (first_row + rows.shape.size.height == frame.shape.size.height) {
      add_frame();
    }
  }

  void finish() override {
    if (setup.sequence.frames == 1) {
      rows_->finish();
    }
    append_chunk(output_, "IEND", {});
    setup.sink.write(output_);
  }

private:
  void start_file() {
    const auto [size, format] = frame.shape;
    const Coding& coding = frame.coding;
    bits_ = static_cast<int>(8 * sample_bytes(format.depth));
    if (frame.is_indexed) {
      bits_ = coding.index_bits;
    } else if (coding.maximum != 0) {
      bits_ = packed_bits_for(coding.maximum + 1);
    }
    constexpr std::array<std::uint8_t, 5> colour_types = {3, 0, 4, 2, 6};
    Bytes header;
    append_big_endian(header, size.width, 4);
    append_big_endian(header, size.height, 4);
    append(header, Bytes{static_cast<std::uint8_t>(bits_),
                         colour_types.at(frame.is_indexed ? 0 : format.channels), 0, 0, 0});
    append(output_, bytes_of(png_signature));
    append_chunk(output_, "IHDR", header);
    if (setup.sequence.frames > 1) {
      Bytes control;
      append_big_endian(control, setup.sequence.frames, 4);
      append_big_endian(control, setup.sequence.plays, 4);
      append_chunk(output_, "acTL", control);
    }
    append_png_metadata(output_, frame, header);
  }

  void start_rows(Shape shape) {
    const PngRowLayout layout{
        (std::size_t{1} * shape.size.width * shape.format.channels * bits_ + 7) / 8,
        shape.format.pixel_bytes()};
    rows_ = std::make_unique<PngRowCompressor>(
        layout, setup.options.effort.value_or(2), [this](ByteSpan data) {
          if (frames_done_ == 0) {
            append_chunk(output_, "IDAT", data);
          } else {
            append_chunk(output_, "fdAT", joined(text_of(next_sequence_number()), data));
          }
          setup.sink.write(output_);
          output_.clear();
        });
  }

  void add_rows(View rows) {
    Bytes stored;
    for (int y = 0; y < rows.shape.size.height; ++y) {
      stored.clear();
      if (bits_ < 8) {
        append_packed(stored, rows.rows(y, 1), bits_, frame.is_indexed ? 0 : frame.coding.maximum);
      } else if (bits_ == 16) {
        append(stored, samples_of(rows, y));
        swap_big_endian(stored);
      }
      rows_->add(bits_ == 8 ? samples_of(rows, y) : stored);
    }
  }

  Bytes next_sequence_number() {
    Bytes number;
    append_big_endian(number, sequence_number_++, 4);
    return number;
  }

  /// A fraction of a second, whose two parts have 16 bits each.
  static void append_delay(Bytes& control, double delay_ms) {
    const std::int64_t per_second = delay_ms <= 1000 ? 60'000 : (delay_ms <= 65'000 ? 1000 : 1);
    const std::int64_t ticks =
        std::min<std::int64_t>(std::llround(delay_ms * per_second / 1000), 0xffff);
    append_big_endian(control, ticks / std::gcd(ticks, per_second), 2);
    append_big_endian(control, per_second / std::gcd(ticks, per_second), 2);
  }

  void add_frame() {
    const Rect area = area_to_store(previous_, current_.view());
    Bytes control = next_sequence_number();
    for (const int number : {area.width, area.height, area.x, area.y}) {
      append_big_endian(control, number, 4);
    }
    append_delay(control, played_delay(frame.delay_ms));
    append(control, Bytes{0, 0}); // It stays, and replaces what is under it.
    append_chunk(output_, "fcTL", control);
    const View patch = current_.view().region(area);
    start_rows(patch.shape);
    add_rows(patch);
    rows_->finish();
    previous_ = std::move(current_);
    ++frames_done_;
  }

  int bits_ = 8;
  std::unique_ptr<PngRowCompressor> rows_;
  Bytes output_;
  Image previous_;
  Image current_;
  int frames_done_ = 0;
  std::uint32_t sequence_number_ = 0;
};

/// Chooses a palette for the pixels, and writes its indices.
class PalettePngWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

private:
  void encode(View pixels) override {
    const IndexedImage image = load_quantiser()(pixels, *setup.options.colours);
    PngWriter writer(setup);
    writer.frame = frame;
    writer.frame.shape = image.indices.shape();
    writer.frame.is_indexed = true;
    writer.frame.coding.palette = image.palette;
    writer.frame.coding.index_bits = packed_bits_for(image.palette.size());
    writer.begin();
    writer.write(image.indices.view(), 0);
    writer.finish();
  }
};

} // namespace

std::unique_ptr<Writer> create_png(WriterSetup setup) {
  if (setup.options.colours) {
    return std::make_unique<PalettePngWriter>(std::move(setup));
  }
  return std::make_unique<PngWriter>(std::move(setup));
}

} // namespace texel
