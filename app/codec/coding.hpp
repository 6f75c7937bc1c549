#pragma once

// How an output is stored: as the options say, else as its source was, else by default.

#include "codec/frame.hpp"

namespace texel {

enum class Chroma : std::uint8_t {
  automatic, ///< 4:2:0 below quality 90, else 4:4:4.
  half,      ///< 4:2:0
  full,      ///< 4:4:4
};
template <> struct Names<Chroma> {
  static constexpr std::string_view what = "chroma subsampling";
  static constexpr std::array<std::string_view, 3> names = {"auto", "420", "444"};
};

enum class TiffCompression : std::uint8_t { none, deflate, lzw, group4, jpeg, zstd, packbits };
template <> struct Names<TiffCompression> {
  static constexpr std::string_view what = "TIFF compression";
  static constexpr std::array<std::string_view, 7> names = {"none", "deflate", "lzw",     "group4",
                                                            "jpeg", "zstd",    "packbits"};
};

/// Which metadata an output keeps, besides its colour space and resolution.
enum class Kept : std::uint8_t { nothing, rights, no_location, all };
template <> struct Names<Kept> {
  static constexpr std::string_view what = "value of --keep-metadata";
  static constexpr std::array<std::string_view, 4> names = {"none", "rights", "no-location", "all"};
};

constexpr bool is_selective(Kept kept) { return kept == Kept::rights || kept == Kept::no_location; }

/// A format ignores the options that are not for it.
struct EncodeOptions {
  std::optional<int> quality; ///< 1 to 100.
  bool lossless = false;      ///< JPEG, GIF, PBM and HDR refuse it.
  bool progressive = false;   ///< JPEG.
  std::optional<Chroma> chroma;
  std::optional<int> effort; ///< 1 (fastest) to 9 (smallest).
  std::optional<TiffCompression> compression;
  std::optional<int> colours;    ///< The most in a palette, 2 to 256: PNG and GIF.
  int pyramid_tile = 0;          ///< TIFF: if not 0, it has every level, in tiles of this side.
  Kept metadata = Kept::nothing; ///< With orientation and size corrected, and no preview.
  bool replaces_source = false;  ///< It then takes its source's quality, chroma and other parts.
};

/// Throws a UsageError if an option is out of range or the format cannot honour it.
void check_options(FileFormat format, const EncodeOptions& options);

/// The coding of `pixels` from a source of this coding. It holds only what the format can store.
Coding coding_to_write(const Coding& source, FileFormat format, Format pixels,
                       const EncodeOptions& options, int frames = 1);

/// Whether `--colours` applies.
constexpr bool takes_colours(FileFormat format) {
  return format == FileFormat::png || format == FileFormat::gif;
}
/// Whether `--quality` bears on a file of this coding.
bool may_be_lossy(const Coding& coding);

/// Whether the options ask for other pixel data than a file of this coding has.
bool asks_to_requantise(const Coding& source, const EncodeOptions& options);
/// Whether they ask for the same samples to be packed in another way.
bool asks_to_repack(const Coding& source, const EncodeOptions& options);

/// Signed and 32-bit integers are measurements or labels, not shades.
constexpr bool holds_numbers(SampleType type) { return type >= SampleType::int8; }
/// The stored value that a decoder gives as 1.0. For 32 bits it is a power of two, so that dividing
/// by it rounds nothing.
constexpr double unit_of(SampleType type) {
  return std::array{1.0, 1.0, 127.0, 32767.0, 0x1p31, 0x1p32}.at(static_cast<std::size_t>(type));
}

/// TIFF's own number for it.
constexpr int tiff_number_of(TiffCompression compression) {
  return std::array{1, 8, 5, 4, 7, 50000, 32773}.at(static_cast<std::size_t>(compression));
}

} // namespace texel
