#include "codec/jpeg/parts.hpp"

#include "codec/exif.hpp"
#include "codec/metadata.hpp"
#include "codec/parts.hpp"
#include "codec/tags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::string_view index_prefix{"MPF\0", 4};
constexpr std::string_view xmp_extension_prefix = "http://ns.adobe.com/xmp/extension/";
constexpr std::string_view iso_gain_map_prefix = "urn:iso:std:iso:ts:21496:-1";
enum IndexTag : std::uint16_t { index_version = 0xb000, index_count, index_entries };
constexpr std::size_t index_entry_bytes = 16;

struct IndexedPicture {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::uint32_t type = 0;

  bool is_preview() const { return type >> 16 == 1; }
};

/// Those after the first, in the order of the file.
std::vector<IndexedPicture> indexed_pictures(ByteSpan file, const JpegLayout& layout) {
  std::vector<IndexedPicture> pictures;
  const auto segment = std::ranges::find_if(layout.segments, [](const JpegSegment& each) {
    return each.marker == marker::app2 && has_text(each.data, 0, index_prefix);
  });
  if (segment == layout.segments.end()) {
    return pictures;
  }
  const ByteSpan index = segment->data.subspan(index_prefix.size());
  const TagDirectory directory = TagFile(index).first();
  const Tag* entries = directory.find(index_entries);
  for (std::size_t at = index_entry_bytes;
       entries != nullptr && at + index_entry_bytes <= entries->value.size();
       at += index_entry_bytes) {
    const auto field = [&](std::size_t offset) {
      return entries->layout.number(entries->value, at + offset, 4);
    };
    const std::size_t offset = index.data() - file.data() + field(8);
    // Editors leave the index behind when they drop or move the pictures.
    if (offset >= layout.end && has_text(file, offset, jpeg_signature)) {
      pictures.push_back({offset, std::min<std::size_t>(field(4), file.size() - offset),
                          static_cast<std::uint32_t>(field(0) & 0xffffff)});
    }
  }
  std::ranges::sort(pictures, {}, &IndexedPicture::offset);
  return pictures;
}

FilePart part_of_picture(ByteSpan picture) {
  const JpegLayout layout = walk_jpeg(picture);
  const auto says = [&](std::string_view text) {
    return std::ranges::any_of(
        layout.segments, [&](const JpegSegment& segment) { return contains(segment.data, text); });
  };
  if (says("/hdr-gain-map/") || says(iso_gain_map_prefix) || says("aux:hdrgainmap")) {
    return part_with("a gain map", FilePart::Kind::gain_map, Change::cropped, jpeg_indexed_picture,
                     picture);
  }
  if (says("AuxiliaryImageType") || says("ns.apple.com/depthData/")) {
    return part_with("a depth map or matte", FilePart::Kind::matte, Change::cropped,
                     jpeg_indexed_picture, picture);
  }
  return {"a further picture"};
}

void adopt_appendix(ByteSpan bytes, Frame& frame) {
  if (is_padding(bytes)) {
    return;
  }
  if (contains(bytes, "ftyp") && contains(bytes, "moov") && !contains(frame.xmp, "/dd/1.0/")) {
    frame.parts.push_back(
        part_with("a video", FilePart::Kind::appendix, Change::turned, jpeg_appended_bytes, bytes));
  } else if (contains(frame.xmp, "ns.google.com/photos/") && contains(bytes, jpeg_signature)) {
    // A depth map or the like, which only the XMP lists. It fits the picture at any scale.
    frame.parts.push_back(part_with("an appended picture", FilePart::Kind::appendix, Change::scaled,
                                    jpeg_appended_bytes, bytes));
  } else {
    const Change survives = survival_of_unknown(bytes.size());
    const FilePart::Kind kind =
        survives == Change::altered ? FilePart::Kind::metadata : FilePart::Kind::appendix;
    frame.parts.push_back(
        part_with("data after the picture", kind, survives, jpeg_appended_bytes, bytes));
  }
}

/// Whether libjpeg or `Frame` stands for it, or it is a preview.
bool is_accounted_for(const JpegSegment& segment, const Frame& frame) {
  const auto holds = [&](std::string_view prefix, const Bytes& contents) {
    return has_text(segment.data, 0, prefix) &&
           std::ranges::equal(segment.data.subspan(prefix.size()), contents);
  };
  const auto starts = [&](std::uint8_t code, std::string_view prefix) {
    return segment.marker == code && has_text(segment.data, 0, prefix);
  };
  return starts(marker::app0, "JFIF") || starts(marker::app0, "JFXX") ||
         starts(marker::adobe, "Adobe") || starts(marker::app2, "ICC_PROFILE") ||
         starts(marker::app2, index_prefix) || holds(exif_prefix, frame.exif) ||
         holds(jpeg_xmp_prefix, frame.xmp) || is_padding(segment.data);
}

FilePart part_of_segment(const JpegSegment& segment, bool xmp_holds_pictures) {
  const auto carried = [&](std::string name, FilePart::Kind kind, Change survives) {
    return part_with(std::move(name), kind, survives, segment.marker, segment.data);
  };
  if (segment.marker == marker::comment) {
    return carried("a comment", FilePart::Kind::metadata, Change::altered);
  }
  if (has_text(segment.data, 0, xmp_extension_prefix)) {
    return xmp_holds_pictures
               ? carried("a depth map or picture in XMP", FilePart::Kind::xmp_extension,
                         Change::scaled)
               : carried("extended XMP", FilePart::Kind::xmp_extension, Change::altered);
  }
  if (has_text(segment.data, 0, iso_gain_map_prefix)) {
    return carried("a gain map", FilePart::Kind::content, Change::cropped);
  }
  // Both are tied to the very bytes of the pixel data.
  if (segment.marker == marker::app11 && has_text(segment.data, 0, "JP")) {
    return {"content credentials or JPEG XT data", FilePart::Kind::metadata};
  }
  if (segment.marker == marker::app11 && has_text(segment.data, 0, "HDR_RI")) {
    return {"an HDR layer"};
  }
  return carried(fmt::format("an APP{} segment", segment.marker - marker::app0),
                 FilePart::Kind::metadata, survival_of_unknown(segment.data.size()));
}

} // namespace

void adopt_jpeg_parts(ByteSpan file, const JpegLayout& layout, Frame& frame) {
  const bool xmp_holds_pictures =
      contains(frame.xmp, "/photos/1.0/depthmap/") || contains(frame.xmp, "/photos/1.0/image/");
  Bytes resources;
  for (const JpegSegment& segment : layout.segments) {
    if (segment.marker == marker::photoshop && has_text(segment.data, 0, photoshop_prefix)) {
      append(resources, segment.data.subspan(photoshop_prefix.size()));
    } else if (segment.is_metadata() && !is_accounted_for(segment, frame)) {
      frame.parts.push_back(part_of_segment(segment, xmp_holds_pictures));
    }
  }
  adopt_photoshop_resources(resources, jpeg_photoshop_resource, frame);

  std::size_t done = layout.end;
  for (const IndexedPicture& picture : indexed_pictures(file, layout)) {
    if (picture.offset >= done) {
      adopt_appendix(file.subspan(done, picture.offset - done), frame);
      if (!picture.is_preview()) {
        frame.parts.push_back(part_of_picture(file.subspan(picture.offset, picture.length)));
      }
      done = picture.offset + picture.length;
    }
  }
  adopt_appendix(file.subspan(done), frame);
}

bool has_indexed_pictures(const Frame& frame) {
  return std::ranges::count(frame.parts, jpeg_indexed_picture, &FilePart::code) > 0;
}

void insert_picture_index(Bytes& file, const Frame& frame) {
  const JpegLayout layout = walk_jpeg(file);
  const auto tables = std::ranges::find_if_not(layout.segments, &JpegSegment::is_metadata);
  const std::size_t position = tables->data.data() - file.data() - 4;
  const std::size_t origin = position + 4 + index_prefix.size();

  const auto segment_for = [&](std::size_t first_length) {
    constexpr std::uint32_t primary = 0x030000;
    Bytes entries;
    const auto add = [&](std::uint64_t type, std::uint64_t length, std::uint64_t offset) {
      for (const std::uint64_t field : {type, length, offset, std::uint64_t{0}}) {
        append_big_endian(entries, field, 4);
      }
    };
    add(primary, first_length, 0);
    std::size_t offset = first_length;
    for (const FilePart& part : frame.parts) {
      if (part.code == jpeg_indexed_picture) {
        add(0, part.bytes().size(), offset - origin);
      }
      offset += part.code >= jpeg_appended_bytes ? part.bytes().size() : 0;
    }
    // Readers expect the directory at once, and its one long value right after it.
    constexpr std::uint64_t entries_offset = 8 + 2 + 3 * 12 + 4;
    Bytes index = copy_of(bytes_of({"MM\0*\0\0\0\x08", 8}));
    append_directory(index, 0,
                     {{index_version, TagType::opaque, copy_of(bytes_of("0100"))},
                      Field::integer(index_count, TagType::u32, entries.size() / index_entry_bytes),
                      {index_entries, TagType::opaque, entries, entries_offset}},
                     {.is_big_endian = true});
    append(index, entries);
    Bytes segment = {0xff, marker::app2};
    append_big_endian(segment, 2 + index_prefix.size() + index.size(), 2);
    append(segment, joined(index_prefix, index));
    return segment;
  };
  const Bytes segment = segment_for(file.size() + segment_for(0).size());
  file.insert(file.begin() + position, segment.begin(), segment.end());
}

void write_jpeg_appendices(const Frame& frame, const Sink& sink) {
  for (const FilePart& part : frame.parts) {
    if (part.code >= jpeg_appended_bytes) {
      sink.write(part.bytes());
    }
  }
}

} // namespace texel
