#include "codec/parts.hpp"

#include "codec/bytes.hpp"
#include "codec/exif.hpp"
#include "codec/narrowing.hpp"

#include <algorithm>

namespace texel {

FilePart part_with(std::string name, FilePart::Kind kind, std::optional<Change> survives,
                   std::uint32_t code, ByteSpan data) {
  return {std::move(name), kind, survives, code, std::make_shared<const Bytes>(copy_of(data))};
}

Change survival_of_unknown(std::size_t bytes) {
  constexpr std::size_t smallest_useful_picture = 4096;
  return bytes < smallest_useful_picture ? Change::altered : Change::turned;
}

bool is_padding(ByteSpan bytes) {
  using namespace std::string_view_literals;
  return text_of(bytes).find_first_not_of("\0\xff\x1a \t\r\n"sv) == std::string_view::npos;
}

void note_trailing_data(ByteSpan rest, Frame& frame) {
  if (!is_padding(rest)) {
    frame.parts.push_back({"data after the picture"});
  }
}

void note_trailing_data(const Source& source, std::uint64_t end, Frame& frame) {
  for (SourceCursor rest(source, end); !rest.at_end();) {
    if (!is_padding(rest.take())) {
      frame.parts.push_back({"data after the picture"});
      return;
    }
  }
}

bool is_carried(const FilePart& part, const Frame& frame, FileFormat format,
                const EncodeOptions& options) {
  // A video has metadata of its own, which texel cannot edit.
  const bool may_tell_more =
      part.kind == FilePart::Kind::appendix && is_selective(options.metadata);
  const bool is_wanted = part.kind == FilePart::Kind::intrinsic ||
                         (part.is_metadata() ? narrowed_part(part, options.metadata).has_value()
                                             : options.replaces_source && !may_tell_more);
  return is_wanted && frame.coding.format == format && part.survives &&
         frame.placement.change <= *part.survives;
}

std::vector<std::string> lost_parts(const Frame& frame, FileFormat format,
                                    const EncodeOptions& options) {
  std::vector<std::string> names;
  for (const FilePart& part : frame.parts) {
    const bool is_spared = part.is_metadata() && !narrowed_part(part, options.metadata);
    if (!is_spared && !is_carried(part, frame, format, options)) {
      names.push_back(part.name);
    }
  }
  if (options.metadata != Kept::nothing && !traits_of(format).has_metadata &&
      !(frame.exif.empty() && frame.xmp.empty())) {
    names.emplace_back("EXIF or XMP");
  }
  return names;
}

bool has_location(const Frame& frame) {
  return exif_has_location(frame.exif) || contains(frame.xmp, "GPSLatitude") ||
         std::ranges::count(frame.parts, geotiff_position, &FilePart::name) > 0;
}

} // namespace texel
