#include "codec/formats.hpp"

#include "codec/bytes.hpp"
#include "codec/codec.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace texel {
namespace {

constexpr int opencv_largest_side = 1 << 20;

// Title, extensions, channels, depths, largest side, frames, profile, metadata.
constexpr std::array<FormatTraits, Names<FileFormat>::names.size()> format_table = {{
    {"JPEG", "jpg jpeg jpe jfif", "13", Depth::u8, Depth::u8, 65500, false, true, true},
    {"PNG", "png apng", "1234", Depth::u8, Depth::u16, largest_side, false, true, true},
    {"WebP", "webp", "34", Depth::u8, Depth::u8, 16383, true, true, true},
    {"TIFF", "tif tiff", "1234", Depth::u8, Depth::f32, largest_side, true, true, true},
    {"GIF", "gif", "34", Depth::u8, Depth::u8, 65535, true},
    {"HEIC", "heic heif hif", "34", Depth::u8, Depth::u16, 16384, false, true, true},
    {"AVIF", "avif", "34", Depth::u8, Depth::u16, 16384, false, true, true},
    {"BMP", "bmp dib", "134", Depth::u8, Depth::u8, opencv_largest_side},
    {"PBM", "pbm", "1", Depth::u8, Depth::u8},
    {"PGM", "pgm", "1", Depth::u8, Depth::u16},
    {"PPM", "ppm", "3", Depth::u8, Depth::u16},
    {"PNM", "pnm", "13", Depth::u8, Depth::u16},
    {"TGA", "tga", "1234", Depth::u8, Depth::u8, 65535},
    {"Radiance HDR", "hdr", "3", Depth::f32, Depth::f32},
    {"OpenEXR", "exr", "134", Depth::f32, Depth::f32, opencv_largest_side},
    {"JPEG 2000", "jp2 j2k", "1234", Depth::u8, Depth::u16, largest_side, false, true},
}};

std::optional<FileFormat> format_with_extension(std::string_view extension) {
  const std::string lowered = lower_case(extension);
  for (const FileFormat format : all_values<FileFormat>()) {
    if (std::ranges::count(split(traits_of(format).extensions, ' '), lowered) > 0) {
      return format;
    }
  }
  return std::nullopt;
}

/// HEIC and AVIF share their container with videos; the brands in its first box tell them apart.
std::optional<FileFormat> format_of_brands(ByteSpan head) {
  const std::size_t end = std::min<std::size_t>(big_endian(head, 0, 4), head.size());
  for (std::size_t offset = 8; offset + 4 <= end; offset += 4) {
    const std::string_view brand = text_of(head.subspan(offset, 4));
    if (brand == "avif" || brand == "avis") {
      return FileFormat::avif;
    }
    if (brand == "heic" || brand == "heix" || brand == "hevc" || brand == "hevx") {
      return FileFormat::heic;
    }
  }
  return std::nullopt;
}

// Two letters are a weak signature, so these two also look at what follows.

bool starts_as_bmp(ByteSpan head) {
  constexpr std::array<std::uint64_t, 7> header_sizes = {12, 40, 52, 56, 64, 108, 124};
  return has_text(head, 0, "BM") && head.size() >= 18 &&
         std::ranges::count(header_sizes, little_endian(head, 14, 4)) > 0;
}

bool starts_as_pnm(std::string_view head) {
  const std::size_t field = head.find_first_not_of(" \t\r\n", 2);
  return field != std::string_view::npos && field > 2 && head[0] == 'P' && head[1] >= '1' &&
         head[1] <= '6' && (head[field] == '#' || (head[field] >= '0' && head[field] <= '9'));
}

} // namespace

const FormatTraits& traits_of(FileFormat format) {
  return format_table.at(static_cast<std::size_t>(format));
}

std::string_view extension_of(FileFormat format) {
  return split(traits_of(format).extensions, ' ').front();
}

std::optional<FileFormat> format_of_extension(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  return extension.empty() ? std::nullopt : format_with_extension(extension.substr(1));
}

FileFormat parse_file_format(std::string_view text) {
  const auto format = format_with_extension(text.substr(text.starts_with('.') ? 1 : 0));
  return format ? *format : parse_name<FileFormat>(text);
}

Format storable_format(FileFormat format, Format pixels) {
  const FormatTraits& traits = traits_of(format);
  const auto holds = [&](int channels) {
    return traits.channels.find(static_cast<char>('0' + channels)) != std::string_view::npos;
  };
  int channels = traits.has_alpha() ? pixels.channels : pixels.colours();
  if (!holds(channels)) {
    channels += channels < 3 ? 2 : -2;
  }
  return {channels, std::clamp(pixels.depth, traits.shallowest, traits.deepest)};
}

std::optional<FileFormat> detect_format(const Source& source) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, FileFormat>, 13> signatures = {{
      {"\xff\xd8\xff", FileFormat::jpeg},
      {"\x89PNG\r\n\x1a\n", FileFormat::png},
      {"II*\0"sv, FileFormat::tiff},
      {"MM\0*"sv, FileFormat::tiff},
      {"II+\0"sv, FileFormat::tiff},
      {"MM\0+"sv, FileFormat::tiff},
      {"GIF87a", FileFormat::gif},
      {"GIF89a", FileFormat::gif},
      {"#?RADIANCE\n", FileFormat::hdr},
      {"#?RGBE\n", FileFormat::hdr},
      {"v/1\x01", FileFormat::exr},
      {"\0\0\0\x0cjP  \r\n\x87\n"sv, FileFormat::jp2},
      {"\xff\x4f\xff\x51", FileFormat::jp2},
  }};
  const Bytes head = source.head(64);
  if (has_text(head, 0, "II*") && has_text(head, 8, "CR\x02")) {
    return std::nullopt; // Canon's raw files are TIFFs whose first page is only a preview.
  }
  for (const auto& [signature, format] : signatures) {
    if (has_text(head, 0, signature)) {
      return format;
    }
  }
  if (has_text(head, 0, "RIFF") && has_text(head, 8, "WEBP")) {
    return FileFormat::webp;
  }
  if (has_text(head, 4, "ftyp")) {
    return format_of_brands(head);
  }
  if (starts_as_pnm(text_of(head))) {
    return std::array{FileFormat::pbm, FileFormat::pgm, FileFormat::ppm}.at((head[1] - '1') % 3);
  }
  return starts_as_bmp(head) ? std::optional(FileFormat::bmp) : std::nullopt;
}

} // namespace texel
