#include "codec/tags.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace texel {
namespace {

/// 0 for an unknown type.
std::size_t bytes_of_type(TagType type) {
  constexpr std::array<std::uint8_t, 19> sizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                  8, 4, 8, 4, 0, 0, 8, 8, 8};
  const auto index = static_cast<std::size_t>(type);
  return index < sizes.size() ? sizes.at(index) : 0;
}

/// From one byte order to the other.
void swap_values(Bytes& values, TagType type) {
  constexpr TagType signed_rational{10};
  const std::size_t size =
      type == TagType::rational || type == signed_rational ? 4 : bytes_of_type(type);
  for (std::size_t at = 0; size > 1 && at + size <= values.size(); at += size) {
    std::reverse(values.data() + at, values.data() + at + size);
  }
}

void place_fixed_values(Bytes& file, const std::vector<Field>& fields) {
  for (const Field& field : fields) {
    place_fixed_values(file, field.directory);
    if (field.written_at) {
      file.resize(std::max<std::size_t>(file.size(), *field.written_at + field.value.size()));
      std::ranges::copy(field.value, file.data() + *field.written_at);
    }
  }
}

} // namespace

std::uint64_t TagLayout::number(ByteSpan bytes, std::size_t offset, int count) const {
  return (is_big_endian ? big_endian : little_endian)(bytes, offset, count);
}

void TagLayout::append_number(Bytes& bytes, std::uint64_t value, int count) const {
  (is_big_endian ? append_big_endian : append_little_endian)(bytes, value, count);
}

Field Field::integer(std::uint16_t id, TagType type, std::uint64_t value) {
  Field field{id, type};
  append_little_endian(field.value, value, static_cast<int>(bytes_of_type(type)));
  return field;
}

Field Field::rational(std::uint16_t id, double value) {
  constexpr std::uint64_t denominator = 1000;
  Field field = integer(id, TagType::u64, std::llround(value * denominator) | denominator << 32);
  field.type = TagType::rational;
  return field;
}

double Tag::number() const {
  const int size = static_cast<int>(bytes_of_type(type));
  if (type == TagType::rational && !value.empty() && layout.number(value, 4, 4) != 0) {
    return static_cast<double>(layout.number(value, 0, 4)) / layout.number(value, 4, 4);
  }
  constexpr std::array whole = {TagType::byte,      TagType::u16, TagType::u32,
                                TagType::directory, TagType::u64, TagType::directory64};
  return !value.empty() && std::ranges::count(whole, type) > 0 ? layout.number(value, 0, size) : 0;
}

Field Tag::field() const {
  Field copy{id, type, copy_of(value)};
  if (layout.is_big_endian) {
    swap_values(copy.value, type);
  }
  return copy;
}

const Tag* TagDirectory::find(std::uint16_t id) const {
  const auto found = std::ranges::find(tags, id, &Tag::id);
  return found != tags.end() ? &*found : nullptr;
}

double TagDirectory::number(std::uint16_t id, double otherwise) const {
  const Tag* found = find(id);
  return found != nullptr ? found->number() : otherwise;
}

TagFile::TagFile(ByteSpan file)
    : file_(has_text(file, 0, "MM") || has_text(file, 0, "II") ? file : ByteSpan{}),
      layout_{has_text(file, 0, "MM"),
              has_text(file, 0, "II+") || has_text(file, 0, {"MM\0+", 4})} {}

TagDirectory TagFile::linked(std::uint64_t link) const {
  const int size = layout_.offset_bytes();
  return link != 0 && link + size <= file_.size() ? at(layout_.number(file_, link, size))
                                                  : TagDirectory{};
}

TagDirectory TagFile::below(const TagDirectory& parent, std::uint16_t pointer) const {
  return at(static_cast<std::uint64_t>(std::min<double>(parent.number(pointer), file_.size())));
}

TagDirectory TagFile::at(std::uint64_t offset) const {
  const int word = layout_.offset_bytes();
  const int count_bytes = layout_.is_big ? 8 : 2;
  const std::size_t entry_bytes = 4 + 2 * word;
  if (offset < 8 || offset > file_.size() || file_.size() - offset < count_bytes + entry_bytes) {
    return {};
  }
  TagDirectory directory;
  std::uint64_t left = std::min<std::uint64_t>(layout_.number(file_, offset, count_bytes), 0xffff);
  // Values that overlap could otherwise add up to far more than the file.
  std::uint64_t room = file_.size();
  for (offset += count_bytes; left > 0 && offset + entry_bytes <= file_.size();
       --left, offset += entry_bytes) {
    const auto type = static_cast<TagType>(layout_.number(file_, offset + 2, 2));
    const std::uint64_t size =
        std::min(layout_.number(file_, offset + 4, word), file_.size() + 1) * bytes_of_type(type);
    const std::uint64_t inside = offset + 4 + word;
    const std::uint64_t start =
        std::cmp_less_equal(size, word) ? inside : layout_.number(file_, inside, word);
    if (bytes_of_type(type) > 0 && size <= room && start <= file_.size() - size) {
      directory.tags.push_back({static_cast<std::uint16_t>(layout_.number(file_, offset, 2)), type,
                                file_.subspan(start, size), start, layout_});
      room -= size;
    }
  }
  directory.link = left == 0 && offset + word <= file_.size() ? offset : 0;
  return directory;
}

std::vector<Field> TagFile::fields_below(const TagDirectory& parent) const {
  const auto fields_in = [](const TagDirectory& directory) {
    std::vector<Field> fields;
    for (const Tag& tag : directory.tags) {
      if (tag.id != tag::interop_directory) {
        fields.push_back(tag.field());
        // Many maker notes count their offsets from the start of the file.
        fields.back().written_at =
            tag.id == tag::maker_note ? std::optional(tag.offset) : std::nullopt;
      }
    }
    return fields;
  };
  const auto add = [](std::vector<Field>& fields, std::uint16_t pointer,
                      std::vector<Field> directory) {
    if (!directory.empty()) {
      fields.push_back({.id = pointer, .directory = std::move(directory)});
    }
  };
  const TagDirectory exif = below(parent, tag::exif_directory);
  std::vector<Field> exif_fields = fields_in(exif);
  add(exif_fields, tag::interop_directory, fields_in(below(exif, tag::interop_directory)));
  std::vector<Field> fields;
  add(fields, tag::exif_directory, std::move(exif_fields));
  add(fields, tag::gps_directory, fields_in(below(parent, tag::gps_directory)));
  return fields;
}

std::uint64_t append_directory(Bytes& bytes, std::uint64_t base, std::vector<Field> fields,
                               TagLayout layout, std::uint64_t next) {
  const std::size_t word = layout.offset_bytes();
  const auto even_end = [&] {
    bytes.resize(bytes.size() + (base + bytes.size()) % 2);
    return base + bytes.size();
  };
  std::ranges::stable_sort(fields, {}, &Field::id);
  Bytes table;
  layout.append_number(table, fields.size(), layout.is_big ? 8 : 2);
  for (Field& field : fields) {
    if (!field.directory.empty()) {
      field = Field::integer(field.id, layout.is_big ? TagType::directory64 : TagType::u32,
                             append_directory(bytes, base, std::move(field.directory), layout));
    }
    if (layout.is_big_endian) {
      swap_values(field.value, field.type);
    }
    layout.append_number(table, field.id, 2);
    layout.append_number(table, static_cast<std::uint16_t>(field.type), 2);
    layout.append_number(table, field.value.size() / bytes_of_type(field.type), word);
    if (field.value.size() <= word) {
      field.value.resize(word);
      append(table, field.value);
    } else if (field.written_at) {
      layout.append_number(table, *field.written_at, word);
    } else {
      layout.append_number(table, even_end(), word);
      append(bytes, field.value);
    }
  }
  layout.append_number(table, next, word);
  const std::uint64_t offset = even_end();
  append(bytes, table);
  return offset;
}

Bytes tag_file_header(TagLayout layout, std::uint64_t first_directory) {
  Bytes header = copy_of(bytes_of(layout.is_big_endian ? "MM" : "II"));
  layout.append_number(header, layout.is_big ? 43 : 42, 2);
  if (layout.is_big) {
    layout.append_number(header, layout.offset_bytes(), 2);
    layout.append_number(header, 0, 2);
  }
  layout.append_number(header, first_directory, layout.offset_bytes());
  return header;
}

Bytes tag_file_of(std::vector<Field> fields, bool is_big_endian) {
  const TagLayout layout{is_big_endian};
  Bytes file(8);
  place_fixed_values(file, fields);
  const Bytes header =
      tag_file_header(layout, append_directory(file, 0, std::move(fields), layout));
  std::ranges::copy(header, file.begin());
  return file;
}

} // namespace texel
