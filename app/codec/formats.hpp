#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>

#include <filesystem>
#include <optional>
#include <string_view>

namespace texel {

enum class FileFormat : std::uint8_t {
  jpeg,
  png,
  webp,
  tiff,
  gif,
  heic,
  avif,
  bmp,
  pbm,
  pgm,
  ppm,
  pnm, ///< Only written: PGM or PPM, as the pixels are.
  tga,
  hdr,
  exr,
  jp2,
  jxl,
};
template <> struct Names<FileFormat> {
  static constexpr std::string_view what = "format";
  static constexpr std::array<std::string_view, 17> names = {
      "jpeg", "png", "webp", "tiff", "gif", "heic", "avif", "bmp", "pbm",
      "pgm",  "ppm", "pnm",  "tga",  "hdr", "exr",  "jp2",  "jxl"};
};

/// What a format's files can hold, as texel writes them.
struct FormatTraits {
  std::string_view title;      ///< "JPEG", for messages.
  std::string_view extensions; ///< Separated by spaces, the usual one first.
  std::string_view channels;   ///< The counts that can be stored, as digits.
  Depth shallowest = Depth::u8;
  Depth deepest = Depth::u8;
  int largest_side = texel::largest_side;
  bool has_frames = false;
  bool has_profile = false;
  bool has_metadata = false; ///< EXIF and XMP.
  int quality = 0;           ///< The default, if it can be lossy.
  bool has_extras = false;   ///< Channels besides colour and alpha.
  bool is_linear = false;    ///< Its samples are always linear light.

  bool has_alpha() const { return channels.find('4') != std::string_view::npos; }
};
const FormatTraits& traits_of(FileFormat format);

/// The usual extension, without the dot: "jpg".
std::string_view extension_of(FileFormat format);
/// The format that a name's extension stands for, in any letter case.
std::optional<FileFormat> format_of_extension(const std::filesystem::path& path);
/// Reads a format's name or any of its extensions. Throws a UsageError that lists the names.
FileFormat parse_file_format(std::string_view text);

/// The pixel format nearest to `pixels` that the file format can hold. Encoders take no other.
Format storable_format(FileFormat format, Format pixels);

} // namespace texel
