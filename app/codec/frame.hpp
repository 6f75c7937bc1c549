#pragma once

// All that a file says about one of its pictures, apart from the pixels.

#include "codec/formats.hpp"
#include "core/placement.hpp"
#include "platform/io.hpp"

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
  bool has_unit = true; ///< Otherwise only the ratio of the two means anything.

  bool operator==(const Density&) const = default;
};

/// Red, green, blue and alpha, for at most 256 indices.
using Palette = std::vector<std::array<std::uint8_t, 4>>;

/// What a file stores in place of texel's floats.
enum class SampleType : std::uint8_t { plain, half, int8, int16, int32, uint32 };

struct JpegCoding;

/// How a file stores its pixels. A member that is 0 or empty says nothing.
struct Coding {
  std::optional<FileFormat> format;

  std::uint32_t maximum = 0; ///< The stored value of white, where that is 1, 15, 1023 or the like.
  SampleType type = SampleType::plain;
  Palette palette;
  int index_bits = 0;

  bool lossless = false; ///< In a format that may be either.
  int quality = 0;
  std::uint64_t lossy_bytes = 0; ///< The length of the pixel data, if the file states no quality.
  Size chroma_step;              ///< The pixels that share a chroma sample: 2x2 for 4:2:0.
  bool progressive = false;
  /// The choices that one format has, in its own numbers.
  struct Dialect {
    int compression = 0;        ///< TIFF's, or one more than OpenEXR's.
    int predictor = 0;          ///< TIFF
    bool white_is_zero = false; ///< TIFF
    bool is_signed = false;     ///< JPEG 2000
    bool is_bare = false;       ///< JPEG 2000 without its container; PNM as text.
  } dialect;
  std::shared_ptr<const JpegCoding> jpeg;
};

/// Something in a file besides the pixels, their colour space, resolution, EXIF and XMP. Only a
/// file of the same format can carry it on. Previews are not parts: they go with any change.
struct FilePart {
  enum class Kind : std::uint8_t {
    intrinsic,     ///< It says what the samples mean, so every output carries it.
    metadata,      ///< It is kept and dropped with EXIF.
    xmp_extension, ///< Metadata that the XMP announces.
    damaged,       ///< It is passed over.
    colour_model,  ///< Decoding turns it into sRGB, as it does CMYK's inks.
    // Only a file that replaces its source carries the rest.
    content,
    appendix, ///< It follows the picture, as a video does, and the XMP may announce it.
    gain_map, ///< A file of its own that lies over the picture, and must be moved as that is.
    matte,    ///< The same, for depth or a mask.
  };

  std::string name; ///< For messages: "a gain map".
  Kind kind = Kind::content;
  /// The most change to the picture that leaves it true. Unset: it is never carried.
  std::optional<Change> survives{};
  std::uint32_t code = 0; ///< Its marker, tag or chunk type.
  std::shared_ptr<const Bytes> data{};

  bool is_metadata() const {
    return kind == Kind::metadata || kind == Kind::xmp_extension || kind == Kind::damaged;
  }
  ByteSpan bytes() const { return data ? *data : ByteSpan{}; }
};

/// An image, a frame of an animation or a page. To encode a result, copy the decoder's Frame and
/// set its shape and placement.
struct Frame {
  Shape shape;         ///< As stored, before `orientation`. Never BGR.
  int orientation = 1; ///< EXIF's 1 to 8, for `Pipeline::orient`. Encoders take upright pixels.
  double delay_ms = 0; ///< As a browser plays it.
  ColourSpace colour;
  std::optional<Density> density;
  Coding coding;
  bool is_indexed = false; ///< The pixels are indices into `coding.palette`, in one channel.
  /// The channels besides colour and alpha, such as infrared or depth. A name may be empty.
  std::vector<std::string> extras;
  Bytes exif; ///< From the TIFF header on.
  Bytes xmp;
  std::vector<FilePart> parts;
  Placement placement; ///< Of a result, in the frame that the other members were read from.
};

struct Sequence {
  int frames = 1;
  int plays = 0; ///< How often an animation runs; 0 is for ever.
};

} // namespace texel
