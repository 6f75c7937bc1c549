#include "codec/tiff/metadata.hpp"

#include "codec/metadata.hpp"
#include "codec/parts.hpp"
#include "codec/tiff/position.hpp"

#include <fmt/core.h>

#include <tiff.h>

#include <algorithm>

namespace texel {
namespace {

/// The tags of a page that other formats keep in their EXIF.
bool belongs_in_exif(std::uint16_t id) {
  constexpr std::array tags = {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,     TIFFTAG_MODEL,
                               TIFFTAG_SOFTWARE,         TIFFTAG_DATETIME, TIFFTAG_ARTIST,
                               TIFFTAG_HOSTCOMPUTER,     TIFFTAG_COPYRIGHT};
  constexpr int first_of_windows = 0x9c9b; // Title, comment, author, keywords and subject.
  return std::ranges::count(tags, id) > 0 || (id >= first_of_windows && id < first_of_windows + 5);
}

/// The writer makes these anew, from the frame.
bool tells_of_storage(std::uint16_t id) {
  constexpr std::array<std::pair<int, int>, 12> ranges = {{
      {TIFFTAG_SUBFILETYPE, TIFFTAG_FILLORDER},
      {TIFFTAG_STRIPOFFSETS, TIFFTAG_PLANARCONFIG},
      {TIFFTAG_FREEOFFSETS, TIFFTAG_RESOLUTIONUNIT},
      {TIFFTAG_PREDICTOR, TIFFTAG_PREDICTOR},
      {TIFFTAG_COLORMAP, TIFFTAG_JPEGTABLES},
      {TIFFTAG_JPEGPROC, TIFFTAG_REFERENCEBLACKWHITE},
      {TIFFTAG_XMLPACKET, TIFFTAG_XMLPACKET},
      {TIFFTAG_MATTEING, TIFFTAG_TILEDEPTH},
      {TIFFTAG_EXIFIFD, TIFFTAG_EXIFIFD},
      {TIFFTAG_ICCPROFILE, TIFFTAG_ICCPROFILE},
      {TIFFTAG_GPSIFD, TIFFTAG_GPSIFD},
      {TIFFTAG_LERC_PARAMETERS, TIFFTAG_LERC_PARAMETERS},
  }};
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return id >= range.first && id <= range.second; });
}

/// The part's code holds the tag's type above its number.
FilePart part_of_tag(const Tag& tag) {
  const auto carried = [&](std::string name, FilePart::Kind kind, Change survives) {
    return part_with(std::move(name), kind, survives,
                     static_cast<std::uint32_t>(tag.type) << 16 | tag.id, tag.field().value);
  };
  if (is_position_tag(tag.id)) {
    return carried(std::string(geotiff_position), FilePart::Kind::metadata, Change::filtered);
  }
  switch (tag.id) {
  case TIFFTAG_RICHTIFFIPTC: // Often typed as 32-bit numbers, though it is bytes.
    return part_with("IPTC", FilePart::Kind::metadata, Change::altered,
                     static_cast<std::uint32_t>(TagType::opaque) << 16 | tag.id, tag.value);
  case TIFFTAG_GDAL_NODATA:
    return carried("a value for missing data", FilePart::Kind::intrinsic, Change::altered);
  case TIFFTAG_GDAL_METADATA:
    return carried("GDAL's metadata", FilePart::Kind::metadata, Change::altered);
  case TIFFTAG_RPCCOEFFICIENT:
    return carried("a camera model in pixels (RPC)", FilePart::Kind::metadata, Change::none);
  case TIFFTAG_IMAGESOURCEDATA:
    return {"Photoshop's layers"};
  default:
    return tag.type == TagType::directory || tag.type == TagType::directory64
               ? FilePart{fmt::format("a private directory (tag {})", tag.id),
                          FilePart::Kind::metadata}
               : carried(fmt::format("tag {}", tag.id), FilePart::Kind::metadata,
                         survival_of_unknown(tag.value.size()));
  }
}

Field* maker_note_in(std::vector<Field>& fields) {
  for (Field& pointer : fields) {
    const auto note = std::ranges::find(pointer.directory, tag::maker_note, &Field::id);
    if (note != pointer.directory.end()) {
      return &*note;
    }
  }
  return nullptr;
}

/// These count their offsets from their own start.
bool can_move(const Field& note) {
  using namespace std::string_view_literals;
  constexpr std::array makers = {"Nikon\0\2"sv, "OLYMPUS\0"sv, "OM SYSTEM"sv,
                                 "FUJIFILM"sv,  "Apple iOS"sv, "PENTAX \0"sv};
  return std::ranges::any_of(
      makers, [&](std::string_view maker) { return has_text(note.value, 0, maker); });
}

} // namespace

void adopt_tiff_tags(const TagFile& file, const TagDirectory& page, Frame& frame) {
  std::vector<Field> exif = file.fields_below(page);
  constexpr std::uint64_t exif_room = 60 << 10;
  if (Field* note = maker_note_in(exif);
      note != nullptr && note->written_at.value_or(0) + note->value.size() > exif_room) {
    note->written_at.reset();
    if (!can_move(*note)) {
      frame.parts.push_back({"a maker note that cannot be moved", FilePart::Kind::metadata});
    }
  }
  for (const Tag& tag : page.tags) {
    if (tag.id == TIFFTAG_IMAGEDESCRIPTION && contains(tag.value, "<OME ")) {
      frame.parts.push_back({"OME's description of the pages", FilePart::Kind::metadata});
    } else if (belongs_in_exif(tag.id)) {
      exif.push_back(tag.field());
    } else if (tag.id == TIFFTAG_PHOTOSHOP) {
      adopt_photoshop_resources(tag.value, tag.id, frame);
    } else if (!tells_of_storage(tag.id)) {
      frame.parts.push_back(part_of_tag(tag));
    }
  }
  if (!exif.empty()) {
    frame.exif = tag_file_of(std::move(exif), file.layout().is_big_endian);
  }
}

std::vector<Field> tiff_fields_of(const Frame& frame, bool has_exif_in_place) {
  const TagFile exif(frame.exif);
  const TagDirectory main = exif.first();
  std::vector<Field> fields = exif.fields_below(main);
  constexpr std::uint64_t longest_header = 16;
  if (Field* note = maker_note_in(fields);
      note != nullptr && (!has_exif_in_place || note->written_at < longest_header)) {
    note->written_at.reset();
  }
  for (const Tag& tag : main.tags) {
    if (belongs_in_exif(tag.id)) {
      fields.push_back(tag.field());
    }
  }
  for (const FilePart& part : frame.parts) {
    if (part.code > 0xffff) {
      fields.push_back({static_cast<std::uint16_t>(part.code),
                        static_cast<TagType>(part.code >> 16), copy_of(part.bytes())});
    }
  }
  if (Bytes resources = joined_parts(frame, TIFFTAG_PHOTOSHOP); !resources.empty()) {
    fields.push_back({TIFFTAG_PHOTOSHOP, TagType::byte, std::move(resources)});
  }
  move_position(fields, frame.placement.to_source);
  return fields;
}

void add_tiff_fields(const Sink& file, const std::vector<std::vector<Field>>& pages) {
  if (std::ranges::all_of(pages, &std::vector<Field>::empty)) {
    return;
  }
  file.seek(0);
  const auto written = Source::from_descriptor(file.descriptor).map();
  const TagFile tags(*written);
  std::vector<TagDirectory> old = {tags.first()};
  while (old.size() < pages.size()) {
    old.push_back(tags.linked(old.back().link));
  }
  // The last comes first, since each directory holds the offset of the next.
  Bytes added;
  std::uint64_t next = 0;
  for (std::size_t page = pages.size(); page-- > 0;) {
    std::vector<Field> fields = pages[page];
    std::erase_if(fields, [&](const Field& field) { return old[page].find(field.id) != nullptr; });
    for (const Tag& tag : old[page].tags) {
      fields.push_back(tag.field());
      fields.back().written_at = tag.offset;
    }
    next = append_directory(added, written->size(), std::move(fields), tags.layout(), next);
  }
  Bytes link;
  tags.layout().append_number(link, next, tags.layout().offset_bytes());
  file.seek(tags.first_link());
  file.write(link);
  file.seek_to_end();
  file.write(added);
}

} // namespace texel
