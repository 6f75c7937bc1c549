// PBM, PGM and PPM are a line of text and then the rows, so they stream with no library. OpenCV's
// reader holds the whole image, and leaves a maximum such as 100 unscaled.

#include "codec/pnm.hpp"

#include "codec/metadata.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"

#include <fmt/core.h>

namespace texel {
namespace {

class PnmReader final : public Reader {
public:
  explicit PnmReader(const Source& source) : source_(source), input_(source) {
    // Several pictures may follow each other, though not in the text forms.
    for (std::uint64_t offset = 0; starts_.empty() || has_picture_at(offset);
         offset = input_.offset() + stored_bytes()) {
      starts_.push_back(offset);
      read_header(offset);
      is_truncated = !is_text_ && input_.left() < stored_bytes();
      if (is_text_) {
        break;
      }
    }
    end_ = is_text_ ? 0 : input_.offset() + stored_bytes();
    sequence.frames = static_cast<int>(starts_.size());
    read_header(0);
  }

  void seek(int index) override { read_header(starts_.at(index)); }

  void survey() override {
    const std::uint64_t pixels = input_.offset();
    if (end_ == 0) {
      for (std::int64_t left = frame.shape.size.pixels() * frame.shape.format.channels; left > 0;
           --left) {
        is_bitmap_ ? next_digit() : read_number();
      }
    }
    note_trailing_data(source_, end_ != 0 ? end_ : input_.offset(), frame);
    input_.seek(pixels);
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
  bool has_picture_at(std::uint64_t offset) const {
    std::array<std::uint8_t, 3> start{};
    source_.read_some(offset, start);
    return start[0] == 'P' && start[1] >= '4' && start[1] <= '6' && start[2] <= ' ';
  }

  std::uint64_t stored_bytes() const {
    const Size size = frame.shape.size;
    return is_bitmap_ ? (size.width + std::uint64_t{7}) / 8 * size.height : frame.shape.bytes();
  }

  void read_header(std::uint64_t offset) {
    input_.seek(offset + 1);
    const int kind = next_letter() - '1';
    is_text_ = kind < 3;
    is_bitmap_ = kind % 3 == 0;
    const std::int64_t width = read_number();
    const Size size = checked_size(width, read_number());
    const std::int64_t maximum = is_bitmap_ ? 1 : read_number();
    if (maximum < 1 || maximum > 65535) {
      throw_damaged("PNM", "the largest sample value must be 1 to 65535");
    }
    maximum_ = static_cast<std::uint32_t>(maximum);
    frame = {.shape = {size, {kind % 3 == 2 ? 3 : 1, maximum > 255 ? Depth::u16 : Depth::u8}}};
    frame.coding.maximum = maximum_ != white_level(frame.shape.format.depth) ? maximum_ : 0;
    frame.coding.dialect.is_bare = is_text_;

    const Bytes header = source_.read(offset, input_.offset() - offset);
    const std::string_view text = text_of(header);
    for (std::size_t at = 0, end = 0; (at = text.find('#', end)) != std::string_view::npos;) {
      end = text.find_first_of("\r\n", at);
      frame.parts.push_back(part_with("a comment", FilePart::Kind::metadata, Change::altered, 0,
                                      joined(text.substr(at, end - at), bytes_of("\n"))));
    }
  }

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

  Source source_;
  SourceCursor input_;
  std::vector<std::uint64_t> starts_;
  std::uint64_t end_ = 0; ///< Of the last picture, unless it is text.
  bool is_text_ = false;
  bool is_bitmap_ = false;
  std::uint32_t maximum_ = 1;
};

class PnmWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    const auto [size, format] = frame.shape;
    maximum_ = is_bitmap() ? 1
                           : (frame.coding.maximum != 0
                                  ? frame.coding.maximum
                                  : static_cast<std::uint32_t>(white_level(format.depth)));
    const int kind =
        (is_bitmap() ? 1 : 2 + format.channels / 3) + (frame.coding.dialect.is_bare ? 0 : 3);
    append(pending_, bytes_of(fmt::format("P{}\n{}{} {}\n", kind, text_of(joined_parts(frame, 0)),
                                          size.width, size.height)));
    append(pending_, bytes_of(is_bitmap() ? "" : fmt::format("{}\n", maximum_)));
  }

  void write(View rows, int /*first_row*/) override {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      frame.coding.dialect.is_bare ? append_text(rows.rows(y, 1)) : append_binary(rows.rows(y, 1));
      if (pending_.size() >= 256 << 10) {
        finish();
      }
    }
  }

  void finish() override {
    setup.sink.write(pending_);
    pending_.clear();
  }

private:
  bool is_bitmap() const { return setup.format == FileFormat::pbm; }

  void append_binary(View row) {
    const std::size_t start = pending_.size();
    const int bits = is_bitmap() ? 1 : static_cast<int>(8 * sample_bytes(row.shape.format.depth));
    if (maximum_ == white_level(row.shape.format.depth)) {
      append(pending_, samples_of(row, 0));
      swap_big_endian(std::span(pending_).subspan(bits == 16 ? start : pending_.size()));
    } else {
      append_packed(pending_, row, bits, maximum_);
    }
    if (is_bitmap()) {
      invert_bytes(std::span(pending_).subspan(start));
    }
  }

  /// No line may be longer than 70 letters.
  void append_text(View row) {
    Bytes words;
    append_packed(words, row, 16, maximum_);
    for (std::size_t at = 0; at < words.size(); at += 2) {
      const std::uint64_t value = big_endian(words, at, 2);
      append(pending_, bytes_of(std::to_string(is_bitmap() ? 1 - value : value)));
      pending_.push_back(at + 2 == words.size() || at % 18 == 16 ? '\n' : ' ');
    }
  }

  std::uint32_t maximum_ = 0;
  Bytes pending_;
};

} // namespace

std::unique_ptr<Reader> open_pnm(const Source& source, FileFormat /*format*/) {
  return std::make_unique<PnmReader>(source);
}

std::unique_ptr<Writer> create_pnm(WriterSetup setup) {
  return std::make_unique<PnmWriter>(std::move(setup));
}

} // namespace texel
