#include "codec/metadata.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/coding.hpp"
#include "codec/jpeg/parts.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace texel {
namespace {

constexpr std::size_t largest_segment = 65533;

void write_jpeg_marker(jpeg_compress_struct& info, int marker, std::string_view what,
                       std::string_view prefix, ByteSpan data) {
  const Bytes contents = joined(prefix, data);
  if (contents.size() > largest_segment) {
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
  jpeg_save_markers(&info, marker::app1, 0xffff);
  jpeg_save_markers(&info, marker::app2, 0xffff);
}

void read_jpeg_metadata(jpeg_decompress_struct& info, Frame& frame) {
  constexpr std::array units_per_inch = {0.0, 1.0, 2.54};
  frame.density =
      density_of(info.X_density, info.Y_density, units_per_inch.at(info.density_unit % 3));
  bool has_profile = false;
  for (auto* saved = info.marker_list; saved != nullptr; saved = saved->next) {
    const ByteSpan data(saved->data, saved->data_length);
    if (has_text(data, 0, exif_prefix) && frame.exif.empty()) {
      adopt_exif(frame, data);
    } else if (has_text(data, 0, jpeg_xmp_prefix) && frame.xmp.empty()) {
      frame.xmp = copy_of(data.subspan(jpeg_xmp_prefix.size()));
    }
    has_profile |= has_text(data, 0, "ICC_PROFILE");
  }
  JOCTET* icc = nullptr;
  unsigned int size = 0;
  if (jpeg_read_icc_profile(&info, &icc, &size)) {
    const Owned<void, std::free> owner(icc);
    frame.colour.icc.assign(icc, icc + size);
  } else if (has_profile) {
    frame.parts.push_back({"a damaged colour profile", FilePart::Kind::damaged});
  }
}

void set_jpeg_headers(jpeg_compress_struct& info, const Frame& frame) {
  if (const JpegCoding* own = frame.coding.jpeg.get()) {
    // Cameras put EXIF first. And Adobe's marker, which RGB needs, also inverts CMYK.
    info.write_JFIF_header &= own->has_jfif || frame.exif.empty();
    info.write_Adobe_marker = own->has_adobe_marker || info.jpeg_color_space == JCS_RGB;
  }
  const Density density = frame.density.value_or(Density{1, 1, false});
  info.density_unit = density.has_unit ? 1 : 0;
  info.X_density = std::lround(density.across);
  info.Y_density = std::lround(density.down);
}

void write_jpeg_metadata(jpeg_compress_struct& info, const Frame& frame) {
  write_jpeg_marker(info, marker::app1, "EXIF", exif_prefix, frame.exif);
  write_jpeg_marker(info, marker::app1, "XMP", jpeg_xmp_prefix, frame.xmp);
  const Bytes& icc = frame.colour.icc;
  if (icc.size() > std::size_t{255} * 65519) {
    throw Error("the colour profile is too large for JPEG; use another --format");
  }
  if (!icc.empty()) {
    jpeg_write_icc_profile(&info, icc.data(), icc.size());
  }
  const Bytes resources = joined_parts(frame, jpeg_photoshop_resource);
  for (ByteSpan rest = resources; !rest.empty();) {
    const ByteSpan piece =
        rest.first(std::min(rest.size(), largest_segment - photoshop_prefix.size()));
    write_jpeg_marker(info, marker::photoshop, "IPTC", photoshop_prefix, piece);
    rest = rest.subspan(piece.size());
  }
  for (const FilePart& part : frame.parts) {
    if (part.code < jpeg_photoshop_resource) {
      write_jpeg_marker(info, static_cast<int>(part.code), part.name, "", part.bytes());
    }
  }
}

} // namespace texel
