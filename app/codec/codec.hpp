#pragma once

// Image files in and out. Every failure is an Error whose message gives the cause and, except from
// `load_image` and `save_image`, leaves naming the file to the caller. A Decoder or an Encoder
// belongs to one thread at a time, and after an error it can only be destroyed.

#include "codec/formats.hpp"
#include "platform/io.hpp"

#include <texel/error.hpp>
#include <texel/image.hpp>

#include <array>
#include <memory>
#include <optional>

namespace texel {

/// What the sample values mean. The first member that is set decides; with none, sRGB.
struct ColourSpace {
  /// ITU-T H.273 code points, as in PNG's cICP and HEIF's nclx.
  struct Cicp {
    int primaries = 1;
    int transfer = 13;
    bool operator==(const Cicp&) const = default;
  };
  std::optional<Cicp> cicp;
  Bytes icc;
  std::optional<int> srgb_intent;                      ///< PNG's sRGB chunk.
  std::optional<double> gamma;                         ///< PNG's gAMA, such as 0.45455.
  std::optional<std::array<double, 8>> chromaticities; ///< x and y of white, red, green, blue.

  bool operator==(const ColourSpace&) const = default;
};

/// Pixels per inch, for printing.
struct Density {
  double across = 0;
  double down = 0;
};

/// Metadata that only a file of the same format can hold: JPEG's comments and IPTC, PNG's text.
struct Note {
  FileFormat format = FileFormat::png;
  std::string type;
  Bytes data;
};

/// How a decoder shrinks by a factor f, and so where pixel i of its result lies in the full image.
enum class Reducer : std::uint8_t {
  average, ///< JPEG: it covers [i f, (i + 1) f).
  wavelet, ///< JPEG 2000: it is centred on pixel i f.
};

/// An image, a frame of an animation or a page, apart from its pixels. To encode a result, copy
/// the decoder's Frame and set its shape.
struct Frame {
  Shape shape;         ///< As stored, before `orientation`. Never BGR.
  int orientation = 1; ///< EXIF's 1 to 8, for `Pipeline::orient`. Encoders take upright pixels.
  int delay_ms = 0;
  ColourSpace colour;
  // The rest is written only under `keep_metadata`.
  Bytes exif; ///< From the TIFF header on.
  Bytes xmp;
  std::optional<Density> density;
  std::vector<Note> notes;
  /// Of a JPEG, the bits per pixel that it would take at quality 85: about 1 for most photographs.
  double detail = 0;
  /// The pixels that share a chroma sample even in a reduced JPEG: 2 for 4:2:2, but 1 for 4:2:0.
  int reduced_chroma_step = 1;
  Reducer reducer = Reducer::average;
  bool lossless = false; ///< Of a WebP or JPEG 2000, which may be either.
};

struct Sequence {
  int frames = 1;
  int plays = 0; ///< How often an animation runs; 0 is for ever.
};

/// An 8-bit Y, Cb or Cr plane of a JPEG, full range and centred as in JFIF.
struct Plane {
  Image samples;
  /// Samples per pixel of the full-size image: the point (x, y) lies at (x scale_x, y scale_y).
  /// The last column and row may reach past the image.
  double scale_x = 1;
  double scale_y = 1;
};

/// Recognises a format by the file's first bytes, without loading any codec.
std::optional<FileFormat> detect_format(const Source& source);

/// What an image is, such as "camera raw files", if texel knows it and does not read it. Else
/// empty.
std::string_view unread_image_kind(const Source& source, const std::filesystem::path& name);

class Reader;
class Writer;
class SrgbConverter;

/// Reads a file's frames in order, and each frame's rows from the top down. Frames of an animation
/// come composed, at the size of the canvas. CMYK comes as sRGB.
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
  const Sequence& sequence() const;
  /// The current frame, at first number 0. Pages of a TIFF may differ in everything.
  const Frame& frame() const;
  /// Moves on to a frame, counted from 0. It never goes back; unread rows are skipped.
  void seek(int index);
  /// The most memory that reading the current frame holds, besides the rows asked for.
  std::size_t memory_bytes() const;

  // These three apply to the current frame, before any of its rows are read.

  /// Call this before encoding the result as `stored` pixels in `target`. If the colour space
  /// cannot be kept there, rows will come as sRGB, and `frame().colour` is cleared.
  void fit_colour_to(FileFormat target, Format stored);
  /// Rows will come as sRGB, with the same channels and depth.
  void convert_to_srgb();
  /// Shrinks by the largest factor up to `most` that the decoder gets for free, and returns it: 1,
  /// 2, 4 or 8 for JPEG and JPEG 2000, else 1. The sides of `frame().shape` are divided and
  /// rounded up, and `frame().reducer` says where its pixels lie.
  int reduce(int most);

  /// Fills the view with the next rows. Reading the last row also checks the rest of the frame.
  void read(MutableView rows);
  /// All of the current frame.
  Image read_image();

  /// Whether `read_planes` can replace `read`: a YCbCr JPEG that is not being converted to sRGB.
  bool has_planes() const;
  /// The whole frame, reduced as asked, with no colour conversion. Chroma keeps the file's
  /// subsampling, unless `finer_chroma` asks for all that a reduced decode can give.
  std::array<Plane, 3> read_planes(bool finer_chroma = false);

private:
  FileFormat format_;
  std::unique_ptr<Reader> reader_;
  std::unique_ptr<SrgbConverter> to_srgb_;
  int index_ = 0;
  int next_row_ = 0;
};

enum class Chroma : std::uint8_t {
  automatic, ///< 4:2:0 below quality 90, else 4:4:4.
  half,      ///< 4:2:0
  full,      ///< 4:4:4
};
template <> struct Names<Chroma> {
  static constexpr std::string_view what = "chroma subsampling";
  static constexpr std::array<std::string_view, 3> names = {"auto", "420", "444"};
};

enum class TiffCompression : std::uint8_t { none, deflate, lzw };
template <> struct Names<TiffCompression> {
  static constexpr std::string_view what = "TIFF compression";
  static constexpr std::array<std::string_view, 3> names = {"none", "deflate", "lzw"};
};

/// A format ignores the options that are not for it.
struct EncodeOptions {
  int quality = 85;                  ///< 1 to 100: JPEG, WebP, HEIC, AVIF, JPEG 2000.
  bool lossless = false;             ///< JPEG, GIF, PBM and HDR refuse it.
  bool progressive = false;          ///< JPEG.
  Chroma chroma = Chroma::automatic; ///< JPEG, HEIC, AVIF.
  std::optional<int> effort;         ///< 1 (fastest) to 9 (smallest): PNG, WebP, AVIF, JPEG.
  TiffCompression compression = TiffCompression::none;
  bool keep_metadata = false; ///< EXIF and XMP, with orientation and size corrected, no preview.

  bool halves_chroma() const {
    return chroma == Chroma::half || (chroma == Chroma::automatic && quality < 90);
  }
};

/// Throws a UsageError if an option is out of range or the format cannot honour it.
void check_options(FileFormat format, const EncodeOptions& options);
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
  static std::size_t memory_bytes(FileFormat format, Shape shape, const EncodeOptions& options = {},
                                  int frames = 1);

  /// The pixel format must be a `storable_format`, and the colour space must fit it.
  void begin(const Frame& frame);
  void write(View rows);
  /// For an RGB JPEG, in place of `write`: Y at the frame's size, then Cb and Cr, at that
  /// size or, if `options.halves_chroma()`, at half of it, rounded up.
  void write_planes(const std::array<View, 3>& planes);
  /// The file is whole only once this returns.
  void finish();

private:
  FileFormat format_;
  EncodeOptions options_;
  Sequence sequence_;
  std::unique_ptr<Writer> writer_;
  Shape shape_;
  int frames_begun_ = 0;
  int rows_left_ = 0;
};

struct LoadOptions {
  std::optional<int> frame; ///< Counted from 0. Unset: a file of several frames is an error.
  std::int64_t max_pixels = std::int64_t{1} << 30;
  bool to_srgb = false;
};

/// The pixels are as stored: `Pipeline::orient(frame.orientation)` turns them upright.
struct LoadedImage {
  Image image;
  Frame frame;
  FileFormat format = FileFormat::png;
  Sequence sequence;
};

/// One whole frame. Messages start with the path.
LoadedImage load_image(const std::filesystem::path& path, const LoadOptions& options = {});
LoadedImage load_image(const Source& source, const LoadOptions& options = {});

/// A whole file in memory. The pixel format must be a `storable_format`.
Bytes encode_image(View pixels, FileFormat format, const EncodeOptions& options = {},
                   const ColourSpace& colour = {});
/// Writes the format that the extension names, whole or not at all, replacing any file there.
/// Messages start with the path.
void save_image(const std::filesystem::path& path, View pixels, const EncodeOptions& options = {},
                const ColourSpace& colour = {});

} // namespace texel
