#include "codec/metadata.hpp"
#include "codec/jpeg/common.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace texel {
namespace {

constexpr std::string_view jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};
constexpr std::string_view photoshop_prefix{"Photoshop 3.0\0", 14};
constexpr int jpeg_exif_marker = JPEG_APP0 + 1; // XMP's too.
constexpr int jpeg_icc_marker = JPEG_APP0 + 2;
constexpr int jpeg_photoshop_marker = JPEG_APP0 + 13;

/// Picks IPTC from among Photoshop's resources, which also hold previews.
ByteSpan iptc_resource(ByteSpan resources) {
  const auto even = [](std::size_t count) { return count + count % 2; };
  for (std::size_t start = 0; start + 12 <= resources.size();) {
    // A signature, a number, a counted name, and counted data.
    const std::size_t length_at = start + 6 + even(1 + resources[start + 6]);
    if (length_at + 4 > resources.size()) {
      break;
    }
    const std::size_t end = length_at + 4 + even(big_endian(resources, length_at, 4));
    if (has_text(resources, start, "8BIM\x04\x04") && end <= resources.size() + 1) {
      return resources.subspan(start, std::min(end, resources.size()) - start);
    }
    start = end;
  }
  return {};
}

void write_jpeg_marker(jpeg_compress_struct& info, int marker, std::string_view what,
                       std::string_view prefix, ByteSpan data) {
  const Bytes contents = joined(prefix, data);
  if (contents.size() > 65533) {
    throw Error(fmt::format("the {} is larger than the 64 KB that JPEG can hold; leave out "
                            "--keep-metadata or use another --format",
                            what));
  }
  if (!data.empty()) {
    jpeg_write_marker(&info, marker, contents.data(), contents.size());
  }
}

} // namespace

void save_jpeg_metadata(jpeg_decompress_struct& info) {
  for (const int marker : {jpeg_exif_marker, jpeg_icc_marker, jpeg_photoshop_marker, JPEG_COM}) {
    jpeg_save_markers(&info, marker, 0xffff);
  }
}

void read_jpeg_metadata(jpeg_decompress_struct& info, Frame& frame) {
  for (auto* marker = info.marker_list; marker != nullptr; marker = marker->next) {
    const ByteSpan data(marker->data, marker->data_length);
    if (marker->marker == JPEG_COM) {
      frame.notes.push_back({FileFormat::jpeg, "comment", copy_of(data)});
    } else if (has_text(data, 0, exif_prefix) && frame.exif.empty()) {
      adopt_exif(frame, data);
    } else if (has_text(data, 0, jpeg_xmp_prefix) && frame.xmp.empty()) {
      frame.xmp = copy_of(data.subspan(jpeg_xmp_prefix.size()));
    } else if (has_text(data, 0, photoshop_prefix)) {
      const ByteSpan iptc = iptc_resource(data.subspan(photoshop_prefix.size()));
      frame.notes.push_back({FileFormat::jpeg, "IPTC", copy_of(iptc)});
    }
  }
  if (info.density_unit != 0) {
    frame.density = density_of(info.X_density, info.Y_density, info.density_unit == 1 ? 1 : 2.54);
  }
  JOCTET* icc = nullptr;
  unsigned int size = 0;
  if (jpeg_read_icc_profile(&info, &icc, &size)) {
    const Owned<void, std::free> owner(icc);
    frame.colour.icc.assign(icc, icc + size);
  }
}

void start_jpeg_with_metadata(jpeg_compress_struct& info, const Frame& frame) {
  if (frame.density) {
    info.density_unit = 1;
    info.X_density = std::lround(frame.density->across);
    info.Y_density = std::lround(frame.density->down);
  }
  jpeg_start_compress(&info, TRUE);
  write_jpeg_marker(info, jpeg_exif_marker, "EXIF", exif_prefix, frame.exif);
  write_jpeg_marker(info, jpeg_exif_marker, "XMP", jpeg_xmp_prefix, frame.xmp);
  const Bytes& icc = frame.colour.icc;
  if (icc.size() > std::size_t{255} * 65519) {
    throw Error("the colour profile is too large for JPEG; use another --format");
  }
  if (!icc.empty()) {
    jpeg_write_icc_profile(&info, icc.data(), icc.size());
  }
  for (const Note& note : frame.notes) {
    const bool is_iptc = note.type == "IPTC";
    write_jpeg_marker(info, is_iptc ? jpeg_photoshop_marker : JPEG_COM, note.type,
                      is_iptc ? photoshop_prefix : "", note.data);
  }
}

} // namespace texel
