#include "codec/narrowing.hpp"

#include "codec/iptc.hpp"
#include "codec/png/png.hpp"
#include "codec/tags.hpp"
#include "codec/xmp.hpp"
#include "core/text.hpp"
#include "platform/text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace texel {
namespace {

/// "XMPGpsLat2" has "xmp", "gps" and "lat".
std::vector<std::string> words_in(std::string_view text) {
  const auto at = [&](std::size_t index) {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
  };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!std::isalpha(at(i))) {
      continue;
    }
    if (!std::isalpha(at(i - 1)) ||
        (std::isupper(at(i)) && (std::islower(at(i - 1)) || std::islower(at(i + 1))))) {
      words.emplace_back();
    }
    words.back() += static_cast<char>(std::tolower(at(i)));
  }
  return words;
}

bool has_word_of(std::string_view text, std::string_view list) {
  const std::vector<std::string> words = words_in(text);
  const std::vector<std::string_view> wanted = split(list, ' ');
  return std::ranges::find_first_of(words, wanted) != words.end();
}

/// Some cameras and apps write their readings into a comment, which may be UTF-16.
bool mentions_coordinates(ByteSpan comment) {
  std::string text(text_of(comment));
  if (text.starts_with("UNICODE")) {
    std::erase(text, '\0');
  }
  return has_word_of(text, "gps latitude longitude lat lon lng coordinates");
}

bool is_blank(const Field& field) {
  using namespace std::string_view_literals;
  return text_of(field.value).find_first_not_of("\0 "sv) == std::string_view::npos;
}

bool is_within(int id, std::initializer_list<std::pair<int, int>> ranges) {
  return std::ranges::any_of(ranges,
                             [&](auto range) { return id >= range.first && id <= range.second; });
}

bool states_rights(const Field& field) {
  constexpr int windows_author = 0x9c9d;
  return (field.id == tag::artist || field.id == tag::copyright || field.id == windows_author) &&
         !is_blank(field);
}

/// The tags of the EXIF standard and of Windows that hold neither an offset nor another format.
bool is_placeless(const Field& field) {
  if (field.id == tag::user_comment) {
    return !mentions_coordinates(field.value);
  }
  return is_within(field.id, {{tag::width, tag::model},
                              {tag::orientation, tag::samples_per_pixel},
                              {tag::x_resolution, 0x11d},
                              {tag::resolution_unit, 0x13f},
                              {0x211, 0x214},   // YCbCr
                              {0x4746, 0x4749}, // Ratings
                              {tag::copyright, 0x829d},
                              {0x8822, 0x8824},
                              {0x8827, 0x8835},
                              {0x9000, 0x9217},
                              {0x9290, 0x9292},
                              {0x9400, 0x9405},
                              {0x9c9b, 0x9c9f},
                              {0xa000, 0xa004},
                              {0xa20b, 0xa500}});
}

/// Returns whether it erased any.
bool narrow_fields(std::vector<Field>& fields, Kept kept) {
  bool has_erased = false;
  for (Field& field : fields) {
    if (field.id == tag::exif_directory && kept == Kept::no_location) {
      has_erased |= narrow_fields(field.directory, kept);
    }
  }
  const bool has_rights = std::ranges::any_of(fields, states_rights);
  const auto goes = [&](const Field& field) {
    if (kept == Kept::rights) {
      const bool is_resolution = is_within(field.id, {{tag::x_resolution, tag::y_resolution}}) ||
                                 field.id == tag::resolution_unit;
      return !states_rights(field) && !(has_rights && is_resolution);
    }
    const bool is_pointer = field.id == tag::exif_directory || field.id == tag::interop_directory;
    return is_pointer ? field.directory.empty() : !is_placeless(field);
  };
  return std::erase_if(fields, goes) > 0 || has_erased;
}

std::vector<Field> fields_of_exif(const TagFile& exif) {
  const TagDirectory main = exif.first();
  std::vector<Field> fields = exif.fields_below(main);
  for (const Tag& tag : main.tags) {
    if (tag.id != tag::exif_directory) {
      fields.push_back(tag.field());
    }
  }
  return fields;
}

/// A PNG's text starts with its keyword.
std::string_view keyword_of(const FilePart& text) {
  return text_of(text.bytes()).substr(0, text_of(text.bytes()).find('\0'));
}

Bytes iptc_in(const FilePart& part) {
  try {
    return part.name == "text" && keyword_of(part) == "Raw profile type iptc"
               ? parse_raw_profile(type_of(part.code), part.bytes())
               : copy_of(part.name == "IPTC" ? part.bytes() : ByteSpan{});
  } catch (const Error&) {
    return {};
  }
}

/// As IPTC or a PNG's text states it, where that will not be carried.
std::string notice_in_parts(const Frame& frame, FileFormat format, IptcField dataset,
                            std::string_view keyword) {
  for (const FilePart& part : frame.parts) {
    if (frame.coding.format == format && narrowed_part(part, Kept::rights)) {
      continue;
    }
    const Bytes iptc = iptc_in(part);
    const ByteSpan notice =
        part.code == code_of("tEXt") && keyword_of(part) == keyword
            ? part.bytes().subspan(std::min(keyword.size() + 1, part.bytes().size()))
            : iptc_value(iptc, dataset);
    if (!notice.empty()) {
      return utf8_or_latin1(text_of(notice));
    }
  }
  return {};
}

void add_notices_of_parts(const Frame& frame, FileFormat format, std::vector<Field>& fields) {
  for (const auto& [id, dataset, keyword] :
       {std::tuple{tag::artist, IptcField::by_line, "Author"},
        std::tuple{tag::copyright, IptcField::copyright, "Copyright"}}) {
    const auto stated = std::ranges::find(fields, id, &Field::id);
    const std::string notice = notice_in_parts(frame, format, dataset, keyword);
    if (!notice.empty() && (stated == fields.end() || is_blank(*stated))) {
      (stated == fields.end() ? fields.emplace_back() : *stated) =
          Field{id, TagType::text, copy_of(bytes_of(notice + '\0'))};
    }
  }
}

bool keeps_text(const FilePart& text, Kept kept) {
  const std::string keyword = lower_case(keyword_of(text));
  if (kept == Kept::rights) {
    return std::ranges::count(split("author artist copyright license licence", ' '), keyword) > 0;
  }
  return !keyword.starts_with("raw profile") && !keyword.contains("makernote") &&
         !names_a_place(keyword_of(text)) && !mentions_coordinates(text.bytes());
}

bool is_placeless(const FilePart& part) {
  constexpr std::array<std::string_view, 14> names = {
      "Photoshop's settings", "a Photoshop path", "HDR brightness levels", "a bKGD chunk",
      "a sBIT chunk", "a tIME chunk", "a cLLI chunk", "a mDCV chunk", "a cLLi chunk",
      "a mDCv chunk", "a sPLT chunk",
      // A TIFF's document name, page name and page number.
      "tag 269", "tag 285", "tag 297"};
  return part.name == "a comment" ? !mentions_coordinates(part.bytes())
                                  : std::ranges::count(names, part.name) > 0;
}

} // namespace

bool names_a_place(std::string_view name) {
  return has_word_of(name, "gps geo geotag latitude longitude altitude lat lon lng coordinates "
                           "location locations sublocation locality place places landmark city "
                           "state province county country coverage");
}

std::optional<FilePart> narrowed_part(const FilePart& part, Kept kept) {
  if (!is_selective(kept)) {
    return kept == Kept::all ? std::optional(part) : std::nullopt;
  }
  if (part.name == "IPTC") {
    FilePart rest = part;
    rest.data = std::make_shared<const Bytes>(narrowed_iptc(part.bytes(), kept));
    return rest.data->empty() ? std::nullopt : std::optional(rest);
  }
  const bool stays = part.name == "text" ? keeps_text(part, kept)
                                         : kept == Kept::no_location && is_placeless(part);
  return stays ? std::optional(part) : std::nullopt;
}

bool narrow_metadata(Frame& frame, Kept kept, FileFormat format) {
  if (kept == Kept::all) {
    return false;
  }
  bool has_removed = kept == Kept::nothing && !(frame.exif.empty() && frame.xmp.empty());
  if (kept == Kept::nothing) {
    frame.exif.clear();
  } else {
    // The EXIF is written anew, so that no stray bytes of the old one come along.
    const TagFile exif(frame.exif);
    std::vector<Field> fields = fields_of_exif(exif);
    add_notices_of_parts(frame, format, fields);
    has_removed |= narrow_fields(fields, kept) || !exif.linked(exif.first().link).tags.empty();
    frame.exif =
        fields.empty() ? Bytes{} : tag_file_of(std::move(fields), exif.layout().is_big_endian);
  }
  has_removed |= narrow_xmp(frame.xmp, kept);
  for (const FilePart& part : std::exchange(frame.parts, {})) {
    const std::optional<FilePart> rest = part.is_metadata() ? narrowed_part(part, kept) : part;
    has_removed |= !rest || rest->bytes().size() < part.bytes().size();
    if (rest) {
      frame.parts.push_back(*rest);
    }
  }
  return has_removed;
}

} // namespace texel
