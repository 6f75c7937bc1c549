#include "codec/formats.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace texel {
namespace {

constexpr int opencv_largest_side = 1 << 20;

// Title, extensions, channels, depths, largest side, frames, profile, metadata, quality, extra
// channels, linear.
constexpr std::array<FormatTraits, Names<FileFormat>::names.size()> format_table = {{
    {"JPEG", "jpg jpeg jpe jfif", "13", Depth::u8, Depth::u8, 65500, false, true, true, 85},
    {"PNG", "png apng", "1234", Depth::u8, Depth::u16, largest_side, true, true, true},
    {"WebP", "webp", "34", Depth::u8, Depth::u8, 16383, true, true, true, 85},
    {"TIFF", "tif tiff", "1234", Depth::u8, Depth::f32, largest_side, true, true, true, 85, true},
    {"GIF", "gif", "34", Depth::u8, Depth::u8, 65535, true},
    {"HEIC", "heic heif hif", "34", Depth::u8, Depth::u16, 16384, false, true, true, 48},
    {"AVIF", "avif", "34", Depth::u8, Depth::u16, 16384, false, true, true, 75},
    {"BMP", "bmp dib", "134", Depth::u8, Depth::u8, opencv_largest_side},
    {"PBM", "pbm", "1", Depth::u8, Depth::u8},
    {"PGM", "pgm", "1", Depth::u8, Depth::u16},
    {"PPM", "ppm", "3", Depth::u8, Depth::u16},
    {"PNM", "pnm", "13", Depth::u8, Depth::u16},
    {"TGA", "tga", "1234", Depth::u8, Depth::u8, 65535},
    {.title = "Radiance HDR",
     .extensions = "hdr",
     .channels = "3",
     .shallowest = Depth::f32,
     .deepest = Depth::f32,
     .is_linear = true},
    {.title = "OpenEXR",
     .extensions = "exr",
     .channels = "1234",
     .shallowest = Depth::f32,
     .deepest = Depth::f32,
     .has_extras = true,
     .is_linear = true},
    {"JPEG 2000", "jp2 j2k", "1234", Depth::u8, Depth::u16, largest_side, false, true, true, 85,
     true},
    {"JPEG XL", "jxl", "1234", Depth::u8, Depth::f32, largest_side, true, true, true, 85},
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

} // namespace texel
