#pragma once

// Image files in and out. Every failure is an Error whose message gives the cause and, except from
// `load_image` and `save_image`, leaves naming the file to the caller. A Decoder or an Encoder
// belongs to one thread at a time, and after an error it can only be destroyed.

#include "codec/coding.hpp"
#include "core/jpeg_scan.hpp"

#include <texel/error.hpp>

#include <functional>

namespace texel {

/// Recognises a format by the file's first bytes, without loading any codec.
std::optional<FileFormat> detect_format(const Source& source);

/// What an image is, such as "camera raw files", if texel knows it and does not read it. Else
/// empty.
std::string_view unread_image_kind(const Source& source, const std::filesystem::path& name);

class Reader;
class Writer;
class SrgbConverter;
class PaletteSearch;

/// Reads a file's frames in order, and each frame's rows from the top down. Frames of an animation
/// come composed, at the size of the canvas. CMYK and Lab come as sRGB.
class Decoder {
public:
  /// Reads the headers and allocates no pixels, so check `frame().shape` and `memory_bytes()`
  /// next. `name` only serves TGA and camera raw files, which have no signature of their own.
  Decoder(const Source& source, const std::filesystem::path& name);
  explicit Decoder(const std::filesystem::path& path);
  Decoder(Decoder&&) noexcept;
  Decoder& operator=(Decoder&&) noexcept;
  ~Decoder();

  FileFormat format() const { return format_; }
  const Source& source() const { return source_; }
  const Sequence& sequence() const;
  /// The current frame, at first number 0. Pages of a TIFF may differ in everything.
  const Frame& frame() const { return frame_; }
  /// Moves on to a frame, counted from 0. It never goes back; unread rows are skipped.
  void seek(int index);
  /// The most memory that reading the current frame holds, besides the rows asked for.
  std::size_t memory_bytes() const;

  /// Goes through the whole file, so that every frame's parts and coding are complete. Call it
  /// before anything below.
  void survey();
  /// Throws if the headers already show that pixels are missing.
  void check_whole() const;

  // These apply to the current frame, before any of its rows are read.

  /// Whether the frame's colour space is inside its pixel data, so that `find_colour` takes time
  /// and memory. Until then `frame().colour` says sRGB.
  bool hides_colour() const;
  void find_colour();
  /// Rows will come as sRGB, and as floats if `as_floats`, which keeps colours beyond sRGB's.
  /// Returns whether that changes them.
  bool convert_to_srgb(bool as_floats = false);
  /// For a frame with a palette: rows will come as its indices.
  void keep_indices();
  /// For a frame that `holds_numbers`: reading fails on a value that is not kept exactly. With a
  /// depth, the values are scaled to become that depth's samples, and must lie in its range.
  void keep_values(std::optional<Depth> depth);
  /// `take_extras` will have the frame's extra channels, each a grey image, once its rows have been
  /// read.
  void keep_extras();
  std::vector<Image> take_extras();

  /// Fills a view with the frame's next rows as they are stored, or gives up for good.
  using OtherDecoder = std::function<bool(MutableView)>;
  /// Fills the view with the next rows. Reading the last row also checks the rest of the frame.
  /// The codec decodes those that `other` does not.
  void read(MutableView rows, const OtherDecoder& other = {});
  /// All of the current frame.
  Image read_image();

  /// For another decoder, if the frame is a sequential JPEG of the usual kind.
  std::optional<JpegScan> jpeg_scan() const;
  /// Whether `read` changes the samples that are stored.
  bool converts_samples() const { return to_srgb_ || value_depth_; }

  /// Whether `Encoder::transcode` can copy the pixel data while undoing this EXIF orientation.
  bool can_transcode(int orientation) const;

private:
  void adopt_frame();
  void rescale_values(MutableView rows) const;

  Source source_;
  FileFormat format_;
  std::unique_ptr<Reader> reader_;
  bool is_surveyed_ = false;
  int index_ = 0;
  int next_row_ = 0;
  Frame frame_; ///< The reader's, as the calls above have changed it.
  std::unique_ptr<SrgbConverter> to_srgb_;
  bool keeps_values_ = false;
  std::optional<Depth> value_depth_;
};

/// Throws an Error if the format cannot hold this size or, naming `--frame`, this many frames.
void check_fits(FileFormat format, Size size, int frames = 1);

/// Takes `begin`, then all of that frame's rows, for each frame; then `finish`.
class Encoder {
public:
  Encoder(Sink sink, FileFormat format, const EncodeOptions& options = {}, Sequence sequence = {});
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  /// The most memory that encoding holds, besides the rows given. It loads no codec.
  static std::size_t memory_bytes(Shape shape, const Coding& written,
                                  const EncodeOptions& options = {}, int frames = 1);

  /// The pixel format must be a `storable_format`, and the colour space must fit it. Colours that
  /// come with a palette become its nearest entries. `extras` are whole, one for each of the
  /// frame's.
  void begin(const Frame& frame, std::vector<Image> extras = {});
  void write(View rows);
  /// In place of `write`: copies the pixel data of a file of this format, turned as the frame's
  /// placement says.
  void transcode(const Source& source);
  /// In place of `write`, for a pyramid: any number of threads may code tiles, which one then adds
  /// in the order of each level's rows. Level 0 is the largest.
  Bytes code_tile(View pixels) const;
  void add_tile(int level, ByteSpan coded);
  /// The file is whole only once this returns.
  void finish();

private:
  FileFormat format_;
  EncodeOptions options_;
  Sequence sequence_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<PaletteSearch> to_indices_;
  Shape shape_;
  int frames_begun_ = 0;
  int rows_left_ = 0;
};

struct DecodeOptions {
  std::optional<int> frame; ///< Counted from 0. Unset: a file of several frames is an error.
  std::int64_t max_pixels = std::int64_t{1} << 30;
  std::size_t max_bytes = SIZE_MAX; ///< For the pixels and the decoder together.
  bool to_srgb = false;
};

/// The pixels are as stored: `Pipeline::orient(frame.orientation)` turns them upright.
struct LoadedImage {
  Image image;
  Frame frame;
  FileFormat format = FileFormat::png;
  Sequence sequence;
};

/// Throws an Error that names `--frame` if there are several, and none is picked.
void check_single_frame(const Decoder& decoder, std::optional<int> picked);
/// Throws an Error that names `--max-pixels` or `--memory` if the decoder's frame is past a limit
/// while `rows` of it are held.
void check_limits(const Decoder& decoder, const DecodeOptions& options, int rows);
void check_memory(std::size_t bytes, std::size_t limit);

/// One whole frame. Messages start with the path.
LoadedImage load_image(const std::filesystem::path& path, const DecodeOptions& options = {});
LoadedImage load_image(const Source& source, const DecodeOptions& options = {},
                       const std::filesystem::path& name = {});

/// A whole file in memory. The pixel format must be a `storable_format`.
Bytes encode_image(View pixels, FileFormat format, const EncodeOptions& options = {},
                   const ColourSpace& colour = {});
/// Writes the format that the extension names, whole or not at all, replacing any file there.
/// Messages start with the path.
void save_image(const std::filesystem::path& path, View pixels, const EncodeOptions& options = {},
                const ColourSpace& colour = {});

} // namespace texel
