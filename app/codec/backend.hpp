#pragma once

// What each format implements. Decoder and Encoder check the order of calls and every shape.

#include "codec/bytes.hpp"
#include "codec/codec.hpp"
#include "codec/palette.hpp"

namespace texel {

/// Its constructor reads the headers, fills the members, and allocates nothing by the image's size.
class Reader {
public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  virtual void read(MutableView rows, int first_row) = 0;
  /// Moves to a later frame, and updates `frame` and `memory_bytes`.
  virtual void seek(int /*index*/) {}
  /// Adds the parts and the coding that take more than the headers to find.
  virtual void survey() {}
  virtual void find_colour() {}
  virtual bool can_transcode(int /*orientation*/) const { return false; }
  /// A reader that gives one must be able to start at any row.
  virtual std::optional<JpegScan> jpeg_scan() { return std::nullopt; }

  /// If it is indexed, Decoder looks the indices up.
  Frame frame;
  Sequence sequence;
  std::size_t memory_bytes = 0;
  /// Reading will fail. It is said only then, so that a size past a limit is reported as that.
  bool is_truncated = false;
  bool hides_colour = false;
  bool is_narrow_range = false;
  bool has_rounded = false; ///< A stored integer was read that no float equals.
  /// If Decoder has put an image here for each of the frame's extra channels, `read` fills them
  /// too.
  std::vector<Image> extras;

protected:
  bool ends_frame(View rows, int first_row) const {
    return first_row + rows.shape.size.height == frame.shape.size.height;
  }
};

/// For a library that only decodes whole frames. `memory_bytes` must count one such frame.
class WholeFrameReader : public Reader {
public:
  void read(MutableView rows, int first_row) override;

protected:
  virtual void decode(MutableView pixels) = 0;

private:
  Image held_;
};

struct WriterSetup {
  Sink sink;
  FileFormat format;
  EncodeOptions options;
  Sequence sequence;
};

class Writer {
public:
  explicit Writer(WriterSetup writer_setup) : setup(std::move(writer_setup)) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  /// Starts on `frame`.
  virtual void begin() {}
  virtual void write(View rows, int first_row) = 0;
  virtual void transcode(const Source& /*source*/) {}
  virtual Bytes code_tile(View /*pixels*/) const { return {}; }
  virtual void add_tile(int /*level*/, ByteSpan /*coded*/) {}
  virtual void finish() {}

  const WriterSetup setup;
  /// Its coding, colour space, metadata and parts are exactly what is to be written.
  Frame frame;
  std::vector<Image> extras;
};

/// For a library that only encodes whole frames.
class WholeFrameWriter : public Writer {
public:
  using Writer::Writer;
  void write(View rows, int first_row) final;

protected:
  /// The rows have no gap between them.
  virtual void encode(View pixels) = 0;

private:
  Image held_;
};

struct Codec {
  std::unique_ptr<Reader> (*open)(const Source& source, FileFormat format);
  std::unique_ptr<Writer> (*create)(WriterSetup setup);
};

/// Loads the format's module, if it has one, on first use.
const Codec& codec_for(FileFormat format);

/// Gives 8-bit RGB or RGBA a palette of at most so many colours, with any alpha. It dithers unless
/// that is exact.
using Quantiser = IndexedImage (*)(View pixels, int colours);
/// From the GIF module, which has the library.
Quantiser load_quantiser();

// Each module defines these two, and takes the rest of `texel` from the program that loads it.
std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat format);
std::unique_ptr<Writer> create_in_module(WriterSetup setup);

/// A header's width and height, if they are within `largest_side`.
Size checked_size(std::int64_t width, std::int64_t height);

/// Browsers show a frame of 10 ms or less for a tenth of a second.
constexpr double played_delay(double stored_ms) { return stored_ms > 10 ? stored_ms : 100; }

/// Owns a C library's object.
template <typename Object, auto Free> struct FreeWith {
  void operator()(Object* object) const { Free(object); }
};
template <typename Object, auto Free> using Owned = std::unique_ptr<Object, FreeWith<Object, Free>>;

} // namespace texel
