#include "codec/exif.hpp"

#include "codec/metadata.hpp"

#include <cstdlib>

namespace texel {
namespace {

/// Changes a number only if the tag is there.
void update_exif_number(ExifData& exif, ExifIfd directory, ExifTag tag, int value) {
  ExifEntry* entry = exif_content_get_entry(exif.ifd[directory], tag);
  if (entry == nullptr) {
    return;
  }
  const ExifByteOrder order = exif_data_get_byte_order(&exif);
  if (entry->format == EXIF_FORMAT_SHORT && entry->size == 2 && value <= 0xffff) {
    exif_set_short(entry->data, order, static_cast<ExifShort>(value));
  } else if (entry->format == EXIF_FORMAT_LONG && entry->size == 4) {
    exif_set_long(entry->data, order, value);
  } else {
    exif_content_remove_entry(entry->parent, entry);
  }
}

void remove_exif_previews(ExifData& exif) {
  std::free(exif.data);
  exif.data = nullptr;
  exif.size = 0;
  for (ExifContent* thumbnail = exif.ifd[EXIF_IFD_1]; thumbnail->count > 0;) {
    exif_content_remove_entry(thumbnail, thumbnail->entries[0]);
  }
  // Some cameras keep another JPEG inside their maker note.
  ExifEntry* note = exif_content_get_entry(exif.ifd[EXIF_IFD_EXIF], EXIF_TAG_MAKER_NOTE);
  if (note != nullptr &&
      text_of(bytes_at(note->data, note->size)).find("\xff\xd8\xff") != std::string_view::npos) {
    exif_content_remove_entry(note->parent, note);
  }
}

} // namespace

ParsedExif parse_exif(ByteSpan exif) {
  ParsedExif parsed(exif_data_new());
  if (!parsed) {
    throw std::bad_alloc();
  }
  exif_data_unset_option(parsed.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
  exif_data_unset_option(parsed.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  const Bytes prefixed = joined(exif_prefix, exif);
  exif_data_load_data(parsed.get(), prefixed.data(), prefixed.size());
  return parsed;
}

Bytes serialise_exif(ExifData& exif) {
  unsigned char* data = nullptr;
  unsigned int size = 0;
  exif_data_save_data(&exif, &data, &size);
  const Owned<void, std::free> owner(data);
  if (size < exif_prefix.size()) {
    throw_damaged("EXIF", "it cannot be written again");
  }
  return copy_of(bytes_at(data, size).subspan(exif_prefix.size()));
}

void adopt_exif(Frame& frame, ByteSpan exif) {
  frame.exif = copy_of(exif.subspan(has_text(exif, 0, exif_prefix) ? exif_prefix.size() : 0));
  const ParsedExif parsed = parse_exif(frame.exif);
  const ExifEntry* entry = exif_content_get_entry(parsed->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || (entry->size != 2 && entry->size != 4)) {
    return;
  }
  const ExifByteOrder order = exif_data_get_byte_order(parsed.get());
  const ExifLong value = entry->format == EXIF_FORMAT_LONG && entry->size == 4
                             ? exif_get_long(entry->data, order)
                             : exif_get_short(entry->data, order);
  frame.orientation = value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

Bytes corrected_exif(ByteSpan exif, Size size) {
  if (exif.empty()) {
    return {};
  }
  const ParsedExif parsed = parse_exif(exif);
  remove_exif_previews(*parsed);
  update_exif_number(*parsed, EXIF_IFD_0, EXIF_TAG_ORIENTATION, 1);
  update_exif_number(*parsed, EXIF_IFD_0, EXIF_TAG_IMAGE_WIDTH, size.width);
  update_exif_number(*parsed, EXIF_IFD_0, EXIF_TAG_IMAGE_LENGTH, size.height);
  update_exif_number(*parsed, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, size.width);
  update_exif_number(*parsed, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, size.height);
  return serialise_exif(*parsed);
}

} // namespace texel
