#pragma once

// TIFF's directories of tags, which EXIF and JPEG's index of pictures use too.

#include "codec/bytes.hpp"

#include <optional>

namespace texel {

enum class TagType : std::uint16_t {
  byte = 1,
  text = 2,
  u16 = 3,
  u32 = 4,
  rational = 5,
  opaque = 7,
  f64 = 12,
  directory = 13,
  u64 = 16,
  directory64 = 18
};

namespace tag {
enum : std::uint16_t {
  interop_index = 1,
  gps_latitude = 2,
  width = 0x100,
  height = 0x101,
  model = 0x110,
  strip_offsets = 0x111,
  orientation = 0x112,
  samples_per_pixel = 0x115,
  strip_bytes = 0x117,
  x_resolution = 0x11a,
  y_resolution = 0x11b,
  resolution_unit = 0x128,
  artist = 0x13b,
  thumbnail_offset = 0x201,
  thumbnail_bytes = 0x202,
  copyright = 0x8298,
  exif_directory = 0x8769,
  gps_directory = 0x8825,
  maker_note = 0x927c,
  user_comment = 0x9286,
  colour_space = 0xa001,
  exif_width = 0xa002,
  exif_height = 0xa003,
  interop_directory = 0xa005,
};
} // namespace tag

struct TagLayout {
  bool is_big_endian = false;
  bool is_big = false; ///< BigTIFF, whose offsets have 64 bits.

  int offset_bytes() const { return is_big ? 8 : 4; }
  std::uint64_t number(ByteSpan bytes, std::size_t offset, int count) const;
  void append_number(Bytes& bytes, std::uint64_t value, int count) const;
};

/// A tag that is to be written.
struct Field {
  std::uint16_t id = 0;
  TagType type = TagType::opaque;
  Bytes value;                               ///< Little-endian.
  std::optional<std::uint64_t> written_at{}; ///< Where the file has the value already.
  std::vector<Field> directory{};            ///< What it points to, in place of a value.

  static Field integer(std::uint16_t id, TagType type, std::uint64_t value);
  static Field rational(std::uint16_t id, double value);
};

/// A tag in a file.
struct Tag {
  std::uint16_t id = 0;
  TagType type = TagType::opaque;
  ByteSpan value;
  std::uint64_t offset = 0; ///< Of the value.
  TagLayout layout;

  /// The first value, if it is a whole number or a fraction. Else 0.
  double number() const;
  Field field() const;
};

struct TagDirectory {
  std::vector<Tag> tags;
  std::uint64_t link = 0; ///< Where the offset of the next directory is; 0 if that is cut off.

  const Tag* find(std::uint16_t id) const;
  double number(std::uint16_t id, double otherwise = 0) const;
};

/// Never throws: what is malformed or lies outside the bytes is left out.
class TagFile {
public:
  explicit TagFile(ByteSpan file);

  TagLayout layout() const { return layout_; }
  /// Where the offset of the first directory is.
  std::uint64_t first_link() const { return layout_.offset_bytes(); }
  TagDirectory linked(std::uint64_t link) const;
  TagDirectory first() const { return linked(first_link()); }
  TagDirectory at(std::uint64_t offset) const;
  TagDirectory below(const TagDirectory& parent, std::uint16_t pointer) const;

  /// The EXIF and GPS directories that `parent` points to, as fields.
  std::vector<Field> fields_below(const TagDirectory& parent) const;

private:
  ByteSpan file_;
  TagLayout layout_;
};

/// Appends a directory and its values to `bytes`, which will lie at `base` in their file. Returns
/// the directory's offset in the file.
std::uint64_t append_directory(Bytes& bytes, std::uint64_t base, std::vector<Field> fields,
                               TagLayout layout, std::uint64_t next = 0);

Bytes tag_file_header(TagLayout layout, std::uint64_t first_directory);

/// A whole file of one directory. A field that is `written_at` some offset gets its value there.
Bytes tag_file_of(std::vector<Field> fields, bool is_big_endian);

} // namespace texel
