#include "codec/jp2/container.hpp"

#include "codec/boxes.hpp"
#include "codec/exif.hpp"
#include "codec/metadata.hpp"
#include "codec/parts.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

constexpr std::string_view exif_uuid = "JpgTiffExif->JP2";
constexpr std::string_view adobe_exif_uuid =
    "\x05\x37\xcd\xab\x9d\x0c\x44\x31\xa7\x2a\xfa\x56\x1f\x2a\x11\x3e";
constexpr std::string_view xmp_uuid =
    "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac";
constexpr std::string_view position_uuid =
    "\xb1\x4b\xf8\xbd\x08\x3d\x4b\x43\xa5\xae\x8c\xd7\xd5\xa6\xce\x03";
constexpr std::size_t uuid_bytes = 16;

/// Down and then across, each a fraction; then their powers of ten.
std::optional<Density> parse_resolution(ByteSpan box) {
  const auto per_metre = [&](std::size_t axis) {
    return std::pow(10, static_cast<std::int8_t>(box[8 + axis])) * big_endian(box, 4 * axis, 2) /
           std::max<std::uint64_t>(big_endian(box, 4 * axis + 2, 2), 1);
  };
  return box.size() >= 10 ? density_of(per_metre(1), per_metre(0), metres_per_inch) : std::nullopt;
}

/// Pixels per inch over 254, times 10^4, is pixels per metre.
Bytes resolution_box(Density density) {
  Bytes fractions;
  Bytes exponents;
  for (const double value : {density.down, density.across}) {
    const int tenths = value < 6500 ? 1 : 0;
    append_big_endian(fractions, std::lround(value * std::pow(10, tenths)), 2);
    append_big_endian(fractions, 254, 2);
    exponents.push_back(4 - tenths);
  }
  Bytes box;
  append_box(box, "resc", joined(text_of(fractions), exponents));
  return box;
}

/// OpenJPEG writes this box only for alpha, and without it a lone extra channel would pass for
/// that.
Bytes definitions_without_alpha(const Frame& frame) {
  constexpr int unspecified = 0xffff;
  const int colours = frame.shape.format.colours();
  const int channels = colours + static_cast<int>(frame.extras.size());
  Bytes box;
  append_big_endian(box, channels, 2);
  for (int c = 0; c < channels; ++c) {
    for (const int field : {c, c < colours ? 0 : unspecified, c < colours ? c + 1 : unspecified}) {
      append_big_endian(box, field, 2);
    }
  }
  return box;
}

void adopt_box(const Box& box, Frame& frame) {
  constexpr std::array<std::string_view, 6> own = {"jP  ", "ftyp", "rreq", "jp2h", "jp2c", "free"};
  const auto is_uuid = [&](std::string_view uuid) {
    return box.type == "uuid" && has_text(box.contents, 0, uuid);
  };
  if (std::ranges::count(own, box.type) > 0 &&
      (box.type != "jp2c" || frame.coding.lossy_bytes == 0)) {
    frame.coding.lossy_bytes += box.type == "jp2c" ? box.contents.size() : 0;
  } else if (box.is_cut) {
    frame.parts.push_back({"metadata that is cut short", FilePart::Kind::damaged});
  } else if (is_uuid(exif_uuid) || is_uuid(adobe_exif_uuid)) {
    adopt_exif_but_orientation(frame, box.contents.subspan(uuid_bytes));
  } else if (is_uuid(xmp_uuid)) {
    frame.xmp = copy_of(box.contents.subspan(uuid_bytes));
  } else if (box.type == "uuid" || box.type == "xml " || box.type == "jp2i" || box.type == "uinf" ||
             box.type == "asoc") {
    const bool is_position = is_uuid(position_uuid) || contains(box.contents, "opengis.net/gml");
    frame.parts.push_back(part_with(
        is_position ? std::string(geotiff_position) : fmt::format("a box of type '{}'", box.type),
        FilePart::Kind::metadata, is_position ? Change::none : Change::altered, code_of(box.type),
        box.contents));
  } else {
    frame.parts.push_back({fmt::format("a box of type '{}'", box.type)});
  }
}

} // namespace

bool is_bare_jp2_stream(ByteSpan file) { return has_text(file, 0, "\xff\x4f"); }

Jp2Channels read_jp2_container(ByteSpan file, int channels, Frame& frame) {
  Jp2Channels found{channels < 3 ? 1 : 3};
  if (is_bare_jp2_stream(file)) {
    frame.coding.dialect.is_bare = true;
    frame.coding.lossy_bytes = file.size();
    found.has_alpha = channels == found.colours + 1;
    return found;
  }
  const std::vector<Box> boxes = boxes_of(file);
  for (const Box& box : boxes) {
    adopt_box(box, frame);
  }
  note_trailing_data({boxes.back().end(), file.data() + file.size()}, frame);
  const ByteSpan header = find_box(file, "jp2h");
  if (!find_box(header, "pclr").empty()) {
    throw Error("JPEG 2000 with a palette is not supported");
  }
  for (const std::string_view type : {"resc", "resd"}) {
    const auto density = parse_resolution(find_box(find_box(header, "res "), type));
    frame.density = density ? density : frame.density;
  }
  const ByteSpan colour = find_box(header, "colr");
  constexpr int by_number = 1;
  if (colour.size() > 3 && colour[0] != by_number) {
    frame.colour.icc = copy_of(colour.subspan(3));
    found.colours = has_text(frame.colour.icc, 16, "GRAY") && channels > 4 ? 1 : found.colours;
  } else if (!colour.empty()) {
    enum : std::uint8_t { srgb = 16, grey = 17, sycc = 18 };
    const std::uint64_t space = big_endian(colour, 3, 4);
    if (space != 0 && space != srgb && space != grey && space != sycc) {
      throw Error("JPEG 2000 that is not grey, RGB or sYCC is not supported");
    }
    found.colours = space == grey ? 1 : found.colours;
    found.is_sycc = space == sycc && found.colours == 3;
  }
  // Each channel has a number, a type and the colour that it goes with. Types 1 and 2 are alpha.
  const ByteSpan definitions = find_box(header, "cdef");
  found.has_alpha = definitions.empty() && channels == found.colours + 1; // As viewers take it.
  for (std::size_t at = 2; at + 6 <= definitions.size(); at += 6) {
    const std::uint64_t type = big_endian(definitions, at + 2, 2);
    found.has_alpha |= channels > found.colours && (type == 1 || type == 2);
  }
  return found;
}

void write_jp2_container(ByteSpan file, const Frame& frame, const Sink& sink) {
  Bytes head;
  for (const Box& box : boxes_of(file)) {
    if (box.type == "jp2c") {
      for (const auto& [uuid, contents] :
           {std::pair{exif_uuid, ByteSpan(frame.exif)}, {xmp_uuid, frame.xmp}}) {
        if (!contents.empty()) {
          append_box(head, "uuid", joined(uuid, contents));
        }
      }
      for (const FilePart& part : frame.parts) {
        if (part.code != 0) {
          append_box(head, type_of(part.code), part.bytes());
        }
      }
      sink.write(head);
      sink.write({box.contents.data() - 8, box.end()});
    } else if (box.type == "jp2h") {
      Bytes header;
      for (const Box& inner : boxes_of(box.contents)) {
        const bool takes_profile = inner.type == "colr" && !frame.colour.icc.empty();
        append_box(header, inner.type,
                   takes_profile ? joined({"\2\0\0", 3}, frame.colour.icc)
                                 : copy_of(inner.contents));
      }
      if (!frame.extras.empty() && !frame.shape.format.has_alpha()) {
        append_box(header, "cdef", definitions_without_alpha(frame));
      }
      if (frame.density) {
        append_box(header, "res ", resolution_box(*frame.density));
      }
      append_box(head, box.type, header);
    } else {
      append_box(head, box.type, box.contents);
    }
  }
}

} // namespace texel
