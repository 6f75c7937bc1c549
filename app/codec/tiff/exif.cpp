#include "codec/tiff/exif.hpp"

#include "codec/exif.hpp"

#include <algorithm>
#include <cstdlib>

namespace texel {
namespace {

/// The tags of a page that describe the picture, not how it is stored. All are text.
constexpr std::array<ttag_t, 7> descriptive_tags = {
    TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,    TIFFTAG_SOFTWARE,
    TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT};

struct DirectoryEntry {
  ttag_t tag = 0;
  ExifFormat format{};
  std::uint32_t count = 0;
  Bytes value;
};

/// libtiff reads and writes these directories only tag by tag, each with its own C type.
class TiffDirectories {
public:
  explicit TiffDirectories(Source source)
      : source_(std::move(source)), big_endian_(has_text(source_.head(2), 0, "MM")) {}

  std::uint64_t number(ByteSpan bytes, std::size_t offset, int count) const {
    return (big_endian_ ? big_endian : little_endian)(bytes, offset, count);
  }

  /// Leaves out what is not in the file, and what would not fit in EXIF's 64 KB.
  std::vector<DirectoryEntry> read(std::uint64_t offset) const {
    std::vector<DirectoryEntry> entries;
    std::array<std::uint8_t, 12> head{};
    std::uint64_t room = 60 << 10;
    std::uint64_t left = source_.read_some(offset, head) > 2 ? number(head, 0, 2) : 0;
    for (offset += 2; left > 0 && source_.read_some(offset, head) == head.size();
         --left, offset += 12) {
      DirectoryEntry entry{static_cast<ttag_t>(number(head, 0, 2)),
                           static_cast<ExifFormat>(std::min<std::uint64_t>(number(head, 2, 2), 15)),
                           static_cast<std::uint32_t>(number(head, 4, 4))};
      const std::uint64_t size = std::uint64_t{entry.count} * exif_format_get_size(entry.format);
      const std::uint64_t start = size <= 4 ? offset + 8 : number(head, 8, 4);
      if (size > 0 && size + 12 <= room && start + size <= source_.size()) {
        entry.value = source_.read(start, size);
        entries.push_back(std::move(entry));
        room -= size + 12;
      }
    }
    return entries;
  }

private:
  Source source_;
  bool big_endian_;
};

void add_exif_entry(ExifContent& directory, const DirectoryEntry& given) {
  const Owned<ExifEntry, exif_entry_unref> entry(exif_entry_new());
  if (!entry ||
      (entry->data = static_cast<unsigned char*>(std::malloc(given.value.size()))) == nullptr) {
    throw std::bad_alloc();
  }
  entry->tag = static_cast<ExifTag>(given.tag);
  entry->format = given.format;
  entry->components = given.count;
  entry->size = given.value.size();
  std::ranges::copy(given.value, entry->data);
  exif_content_add_entry(&directory, entry.get());
}

} // namespace

Bytes extract_tiff_exif(const Source& source, const TiffFile& file) {
  const ParsedExif exif = parse_exif({});
  const bool big = TIFFIsBigEndian(file.get()) != 0;
  exif_data_set_byte_order(exif.get(), big ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
  for (const ttag_t tag : descriptive_tags) {
    if (const char* text = nullptr; TIFFGetField(file.get(), tag, &text) != 0 && text != nullptr) {
      const Bytes value = joined(std::string_view(text).substr(0, 4096), Bytes{0});
      add_exif_entry(*exif->ifd[EXIF_IFD_0],
                     {tag, EXIF_FORMAT_ASCII, static_cast<std::uint32_t>(value.size()), value});
    }
  }
  for (const auto& [pointer, directory] :
       {std::pair<ttag_t, ExifIfd>{TIFFTAG_EXIFIFD, EXIF_IFD_EXIF},
        {TIFFTAG_GPSIFD, EXIF_IFD_GPS}}) {
    toff_t offset = 0;
    if (TIFFIsBigTIFF(file.get()) || TIFFGetField(file.get(), pointer, &offset) == 0) {
      continue;
    }
    for (const DirectoryEntry& entry : TiffDirectories(source).read(offset)) {
      if (entry.tag != EXIF_TAG_INTEROPERABILITY_IFD_POINTER) {
        add_exif_entry(*exif->ifd[directory], entry);
      }
    }
  }
  const bool empty = std::ranges::all_of(exif->ifd, [](auto* ifd) { return ifd->count == 0; });
  return empty ? Bytes{} : serialise_exif(*exif);
}

void embed_tiff_exif(TiffFile& file, ByteSpan exif) {
  const TiffDirectories directories(Source::from_bytes(exif));
  const bool can_link = !TIFFIsBigTIFF(file.get());
  if (can_link) {
    // Both start with an 8-byte header, so the offsets inside the EXIF stay true.
    file.append_raw(slice(exif, 8, exif.size() - 8));
  }
  for (const DirectoryEntry& entry : directories.read(directories.number(exif, 4, 4))) {
    if (can_link && (entry.tag == TIFFTAG_EXIFIFD || entry.tag == TIFFTAG_GPSIFD)) {
      file.set(entry.tag, directories.number(entry.value, 0, 4));
    } else if (std::ranges::count(descriptive_tags, entry.tag) > 0) {
      file.set(entry.tag, std::string(text_of(entry.value)).c_str());
    }
  }
}

} // namespace texel
