#include "codec/jp2/stream.hpp"

#include "codec/bytes.hpp"

#include <algorithm>
#include <map>

namespace texel {

Jp2StreamLayout walk_jp2_stream(ByteSpan stream) {
  constexpr std::string_view comment = "\xff\x64";
  constexpr std::string_view start_of_tile = "\xff\x90";
  constexpr std::string_view end_of_stream = "\xff\xd9";
  constexpr std::array<std::string_view, 4> signatures = {"Created by OpenJPEG", "Kakadu",
                                                          "Kdu-Layer-Info", "Creator: JasPer"};
  Jp2StreamLayout layout{2};
  std::size_t& at = layout.end;
  for (; !has_text(stream, at, start_of_tile); at += 2 + big_endian(stream, at + 2, 2)) {
    if (has_text(stream, at, comment) && big_endian(stream, at + 2, 2) > 4) {
      const std::string_view text =
          text_of(slice(stream, at + 6, big_endian(stream, at + 2, 2) - 4));
      if (std::ranges::none_of(signatures,
                               [&](std::string_view name) { return text.starts_with(name); })) {
        layout.comments.emplace_back(text);
      }
    }
  }

  // A tile's parts each give their length, their number, and how many there are or else 0.
  std::map<std::uint64_t, bool> is_whole;
  for (std::uint64_t length = 0; has_text(stream, at, start_of_tile); at += length) {
    length = big_endian(stream, at + 6, 4);
    if (length == 0) { // It runs up to the end marker.
      length = std::max(text_of(stream).rfind(end_of_stream), at + 12) - at;
    }
    is_whole[big_endian(slice(stream, at, length), 4, 2)] =
        big_endian(stream, at + 10, 1) + 1 == big_endian(stream, at + 11, 1);
  }
  const auto tiles_along = [&](std::size_t axis) {
    const auto field = [&](std::size_t index) {
      return big_endian(stream, 8 + 8 * index + 4 * axis, 4);
    };
    return (field(0) - field(3) + field(2) - 1) / std::max<std::uint64_t>(field(2), 1);
  };
  const bool has_every_part =
      has_text(stream, at, end_of_stream) ||
      std::ranges::all_of(is_whole, [](const auto& tile) { return tile.second; });
  layout.has_every_tile = has_every_part && is_whole.size() >= tiles_along(0) * tiles_along(1);
  return layout;
}

} // namespace texel
