#include "codec/exif.hpp"

#include "codec/colour.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/metadata.hpp"
#include "codec/tags.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace texel {
namespace {

constexpr int no_unit = 1;
constexpr int inch = 2;
constexpr int centimetre = 3;

class ExifEditor {
public:
  explicit ExifEditor(ByteSpan exif) : bytes_(copy_of(exif)) {}

  TagFile file() const { return TagFile(bytes_); }
  Bytes take() { return std::move(bytes_); }

  /// Changes a number only if the tag is there.
  void set(const Tag* tag, double number) {
    if (tag == nullptr || tag->value.empty() || tag->layout.is_big) {
      return;
    }
    Bytes value;
    if (tag->type == TagType::rational) {
      tag->layout.append_number(value, std::llround(number * 1000), 4);
      tag->layout.append_number(value, 1000, 4);
    } else if (tag->type == TagType::u16 && tag->value.size() == 2 && number > 0xffff) {
      tag->layout.append_number(value, static_cast<int>(TagType::u32), 2);
      put(tag->offset - 6, std::exchange(value, {})); // Its type, in the same entry.
      tag->layout.append_number(value, std::llround(number), 4);
    } else if (tag->type == TagType::u16 || tag->type == TagType::u32) {
      tag->layout.append_number(value, std::llround(number), tag->type == TagType::u16 ? 2 : 4);
    }
    put(tag->offset, value);
  }

  void put(std::size_t offset, ByteSpan value) { std::ranges::copy(value, bytes_.data() + offset); }

  /// Unlinks the thumbnail, and wipes it and any JPEG inside a maker note.
  void remove_previews() {
    const TagDirectory main = file().first();
    const TagDirectory thumbnail = file().linked(main.link);
    std::size_t end = bytes_.size();
    for (const auto& [where, length] : {std::pair{tag::thumbnail_offset, tag::thumbnail_bytes},
                                        {tag::strip_offsets, tag::strip_bytes}}) {
      const double start = thumbnail.number(where);
      const double stop = std::min<double>(start + thumbnail.number(length), bytes_.size());
      // One that starts anywhere else is a stale pointer into other data.
      if (start >= 8 && start < stop &&
          (where == tag::strip_offsets || has_text(bytes_, start, "\xff\xd8"))) {
        wipe(start, stop - start);
        end = stop + 1 >= bytes_.size() ? start : end;
      }
    }
    if (main.link != 0) {
      wipe(main.link, 4);
    }
    for (std::size_t at = 0;
         (at = text_of(bytes_).find(jpeg_signature, at)) != std::string_view::npos;) {
      const JpegLayout preview = walk_jpeg(ByteSpan(bytes_).subspan(at));
      wipe(at, preview.is_closed ? preview.end : 0);
      at += std::max(preview.end, jpeg_signature.size());
    }
    bytes_.resize(end);
  }

private:
  void wipe(std::size_t offset, std::size_t count) {
    std::fill_n(bytes_.data() + offset, count, 0);
  }

  Bytes bytes_;
};

} // namespace

std::optional<Density> density_in(const TagDirectory& main) {
  const double unit = main.number(tag::resolution_unit, inch);
  return density_of(main.number(tag::x_resolution), main.number(tag::y_resolution),
                    unit == inch ? 1 : (unit == centimetre ? 2.54 : 0));
}

void adopt_exif_but_orientation(Frame& frame, ByteSpan exif) {
  frame.exif = copy_of(exif.subspan(has_text(exif, 0, exif_prefix) ? exif_prefix.size() : 0));
  if (const auto density = density_in(TagFile(frame.exif).first())) {
    frame.density = density;
  }
}

void adopt_exif(Frame& frame, ByteSpan exif) {
  adopt_exif_but_orientation(frame, exif);
  const double value = TagFile(frame.exif).first().number(tag::orientation);
  frame.orientation = value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

bool exif_says_adobe_rgb(ByteSpan exif) {
  constexpr int srgb = 1;
  constexpr int adobe_rgb = 2; // Not in the standard, but some cameras write it.
  const TagFile file(exif);
  const TagDirectory details = file.below(file.first(), tag::exif_directory);
  const TagDirectory interop = file.below(details, tag::interop_directory);
  const Tag* index = interop.find(tag::interop_index);
  const double space = details.number(tag::colour_space);
  return space == adobe_rgb ||
         (space != srgb && index != nullptr && has_text(index->value, 0, "R03"));
}

bool exif_has_location(ByteSpan exif) {
  const TagFile file(exif);
  const TagDirectory gps = file.below(file.first(), tag::gps_directory);
  const Tag* latitude = gps.find(tag::gps_latitude);
  // A phone with no fix writes zeros over zeros.
  return latitude != nullptr && latitude->value.size() >= 8 &&
         latitude->layout.number(latitude->value, 4, 4) != 0;
}

Bytes corrected_exif(ByteSpan exif, const Frame& written) {
  ExifEditor editor(exif);
  const TagDirectory main = editor.file().first();
  const TagDirectory details = editor.file().below(main, tag::exif_directory);
  const Size size = written.shape.size;
  editor.set(main.find(tag::orientation), 1);
  editor.set(main.find(tag::width), size.width);
  editor.set(main.find(tag::height), size.height);
  editor.set(details.find(tag::exif_width), size.width);
  editor.set(details.find(tag::exif_height), size.height);
  if (const auto old = density_in(main); old && written.density && old != written.density) {
    editor.set(main.find(tag::x_resolution), written.density->across);
    editor.set(main.find(tag::y_resolution), written.density->down);
    editor.set(main.find(tag::resolution_unit), written.density->has_unit ? inch : no_unit);
  }
  if (is_plain_srgb(written.colour) && exif_says_adobe_rgb(exif)) {
    editor.set(details.find(tag::colour_space), 1);
    const TagDirectory interop = editor.file().below(details, tag::interop_directory);
    if (const Tag* index = interop.find(tag::interop_index);
        index != nullptr && index->value.size() >= 3) {
      editor.put(index->offset, bytes_of("R98"));
    }
  }
  editor.remove_previews();
  return editor.take();
}

Bytes exif_of_density(Density density) {
  return tag_file_of(
      {Field::rational(tag::x_resolution, density.across),
       Field::rational(tag::y_resolution, density.down),
       Field::integer(tag::resolution_unit, TagType::u16, density.has_unit ? inch : no_unit)},
      false);
}

} // namespace texel
