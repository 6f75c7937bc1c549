#pragma once

// Files as cameras, phones and scientists make them, and other programs' readings of ours.

#include "cli/program.hpp"
#include "cli/samples.hpp"
#include "codec/tags.hpp"

namespace texel::test {

Bytes file_bytes(const std::string& path);
void write_bytes(const std::string& path, ByteSpan bytes);

/// Every tag that exiftool finds, as "Group:Name".
nlohmann::json tags_in(const std::string& path);
/// One pixel's samples, as libvips reads them.
std::vector<double> vips_pixel(const std::string& path, int x = 0, int y = 0);
std::string vips_header(const std::string& path, const std::string& field);

template <typename Number>
Field field_of(std::uint16_t id, TagType type, const std::vector<Number>& numbers) {
  return {id, type, copy_of(bytes_at(numbers.data(), numbers.size() * sizeof(Number)))};
}
Field text_field(std::uint16_t id, std::string_view text);
inline Field short_field(std::uint16_t id, int value) {
  return Field::integer(id, TagType::u16, value);
}

/// An uncompressed TIFF in which these samples repeat.
template <typename Sample>
void save_tiff(const std::string& path, Size size, int channels, int photometric,
               const std::vector<Sample>& samples, std::vector<Field> more = {}) {
  std::vector<Sample> all(size.pixels() * channels);
  std::generate(all.begin(), all.end(),
                [&, next = std::size_t{0}]() mutable { return samples[next++ % samples.size()]; });
  const int format = std::is_floating_point_v<Sample> ? 3 : (std::is_signed_v<Sample> ? 2 : 1);
  const auto each = [&](int value) { return std::vector<std::uint16_t>(channels, value); };
  Field pixels = field_of(0, TagType::opaque, all);
  more.insert(more.end(),
              {short_field(tag::width, size.width), short_field(tag::height, size.height),
               field_of(258, TagType::u16, each(8 * sizeof(Sample))), short_field(262, photometric),
               short_field(tag::strip_offsets, 8), short_field(277, channels),
               Field::integer(tag::strip_bytes, TagType::u32, pixels.value.size()),
               field_of(339, TagType::u16, each(format))});
  Bytes file = joined({"II*\0\0\0\0\0", 8}, pixels.value);
  const auto directory = static_cast<std::uint32_t>(append_directory(file, 0, std::move(more), {}));
  std::ranges::copy(bytes_at(&directory, 4), file.begin() + 4);
  write_bytes(path, file);
}

/// Indices 0, 1, 15 and 255 in four upright stripes. The first two are the same colour.
void save_label_mask(const std::string& path);
/// The indices of a file that has a palette.
std::vector<int> indices_in(const std::string& path);

/// Puts a segment first in a JPEG.
void add_segment(const std::string& path, std::uint8_t marker, std::string_view contents);
/// Puts a chunk after a PNG's header.
void add_chunk(const std::string& path, std::string_view type, std::string_view contents);

/// 4:2:2, with a thumbnail, a place, and a maker note whose offsets count from EXIF's start.
void save_camera_jpeg(const std::string& path, Size size = {96, 64}, int orientation = 1);
inline const std::string phone_video{"\0\0\0\x10"
                                     "ftypisom\0\0\0\0"
                                     "\0\0\0\x0dmoovFILM!",
                                     29};
/// An Ultra HDR photograph of 96x64, whose gain map is black on the left and white on the right.
void save_phone_jpeg(const std::string& path, bool with_video);

/// A HEIC whose second image is a depth map.
void save_heic_with_depth(const std::string& path);
/// 128x64, stored with a quarter turn before its size. With `tone_mapped`, its second image belongs
/// to two others, as a gain map does since iOS 18.
void save_turned_heif(const std::string& path, bool tone_mapped);

} // namespace texel::test
