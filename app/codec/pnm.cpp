// PBM, PGM and PPM are a line of text and then the rows, so they stream with no library. OpenCV's
// reader holds the whole image, and leaves a maximum such as 100 unscaled.

#include "codec/pnm.hpp"

#include "codec/samples.hpp"

#include <fmt/core.h>

namespace texel {
namespace {

class PnmReader final : public Reader {
public:
  PnmReader(const Source& source, FileFormat format)
      : input_(source, 2), is_text_(source.head(2).at(1) <= '3'),
        is_bitmap_(format == FileFormat::pbm) {
    const std::int64_t width = read_number();
    frame.shape.size = checked_size(width, read_number());
    const std::int64_t maximum = is_bitmap_ ? 1 : read_number();
    if (maximum < 1 || maximum > 65535) {
      throw_damaged("PNM", "the largest sample value must be 1 to 65535");
    }
    maximum_ = static_cast<std::uint32_t>(maximum);
    frame.shape.format = {format == FileFormat::ppm ? 3 : 1,
                          maximum > 255 ? Depth::u16 : Depth::u8};
  }

  void read(MutableView rows, int /*first_row*/) override {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      if (is_bitmap_) {
        read_bits(samples_of(rows, y));
      } else if (is_text_) {
        with_sample_type(rows.shape.format.depth, [&]<typename Sample>(Sample) {
          for (Sample& sample : samples_of<Sample>(rows, y)) {
            sample = static_cast<Sample>(std::min<std::int64_t>(read_number(), maximum_));
          }
        });
      } else {
        input_.read(samples_of(rows, y));
        swap_big_endian(maximum_ > 255 ? samples_of(rows, y) : std::span<std::uint8_t>{});
      }
    }
    rescale_samples(rows, maximum_, maximum_ > 255 ? 65535 : 255);
  }

private:
  static bool is_digit(int letter) { return letter >= '0' && letter <= '9'; }
  int next_letter() { return input_.take(1)[0]; }

  /// Skips blanks and comments.
  int next_digit() {
    for (bool in_comment = false;;) {
      const int letter = next_letter();
      in_comment = letter == '#' || (in_comment && letter != '\n' && letter != '\r');
      if (!in_comment && is_digit(letter)) {
        return letter - '0';
      }
      if (!in_comment && letter > ' ') {
        throw_damaged("PNM", "a number was expected");
      }
    }
  }

  /// Also takes the one blank after it.
  std::int64_t read_number() {
    std::int64_t value = next_digit();
    while (!input_.at_end()) {
      const int letter = next_letter();
      if (!is_digit(letter)) {
        input_.seek(input_.offset() - (letter > ' ' ? 1 : 0));
        break;
      }
      value = std::min(value * 10 + letter - '0', std::int64_t{1} << 40);
    }
    return value;
  }

  /// In the file, 1 is black.
  void read_bits(std::span<std::uint8_t> row) {
    int byte = 0;
    for (std::size_t x = 0; x < row.size(); ++x, byte <<= 1) {
      if (is_text_) {
        byte = next_digit() != 0 ? 0x80 : 0;
      } else if (x % 8 == 0) {
        byte = next_letter();
      }
      row[x] = (byte & 0x80) != 0 ? 0 : 1;
    }
  }

  SourceCursor input_;
  bool is_text_;
  bool is_bitmap_;
  std::uint32_t maximum_ = 1;
};

class PnmWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    const auto [size, format] = frame.shape;
    setup.sink.write(
        bytes_of(setup.format == FileFormat::pbm
                     ? fmt::format("P4\n{} {}\n", size.width, size.height)
                     : fmt::format("P{}\n{} {}\n{}\n", format.channels == 1 ? 5 : 6, size.width,
                                   size.height, static_cast<int>(white_level(format.depth)))));
  }

  void write(View rows, int /*first_row*/) override {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      if (setup.format == FileFormat::pbm) {
        append_bits(samples_of(rows, y));
      } else {
        append(pending_, samples_of(rows, y));
      }
      if (pending_.size() >= 256 << 10) {
        finish();
      }
    }
  }

  void finish() override {
    if (frame.shape.format.depth == Depth::u16) {
      swap_big_endian(pending_);
    }
    setup.sink.write(pending_);
    pending_.clear();
  }

private:
  void append_bits(ByteSpan row) {
    for (std::size_t x = 0; x < row.size(); ++x) {
      if (x % 8 == 0) {
        pending_.push_back(0);
      }
      pending_.back() |= row[x] < 128 ? 0x80 >> x % 8 : 0;
    }
  }

  Bytes pending_;
};

} // namespace

std::unique_ptr<Reader> open_pnm(const Source& source, FileFormat format) {
  return std::make_unique<PnmReader>(source, format);
}

std::unique_ptr<Writer> create_pnm(WriterSetup setup) {
  return std::make_unique<PnmWriter>(std::move(setup));
}

} // namespace texel
