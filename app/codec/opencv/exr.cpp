#include "codec/opencv/headers.hpp"

#include <algorithm>

namespace texel {
namespace {

/// Takes a zero-terminated name from the front.
std::string_view take_exr_name(ByteSpan& bytes) {
  const std::size_t length = std::ranges::find(bytes, 0) - bytes.begin();
  const std::string_view name = text_of(slice(bytes, 0, length + 1)).substr(0, length);
  bytes = bytes.subspan(length + 1);
  return name;
}

int count_exr_channels(ByteSpan list) {
  bool grey = false;
  bool colour = false;
  bool alpha = false;
  for (std::string_view name; !(name = take_exr_name(list)).empty();) {
    grey |= name == "Y";
    colour |= name == "R" || name == "G" || name == "B" || name == "RY" || name == "BY";
    alpha |= name == "A";
    list = slice(list, 16, list.size() - 16);
  }
  if (!grey && !colour) {
    throw Error("an OpenEXR with no R, G, B or Y channel is not supported");
  }
  return (colour ? 3 : 1) + (alpha ? 1 : 0);
}

Size size_of_exr_window(ByteSpan box) {
  const auto side = [&](std::size_t offset) {
    return std::int64_t{static_cast<std::int32_t>(little_endian(box, offset + 8, 4))} -
           static_cast<std::int32_t>(little_endian(box, offset, 4)) + 1;
  };
  return checked_size(side(0), side(4));
}

/// The table of the chunks' offsets runs up to the first chunk.
void check_exr_chunks(ByteSpan file, std::size_t table, bool tiled) {
  const std::size_t coordinates_bytes = tiled ? 16 : 4;
  for (std::uint64_t first_chunk = file.size() + 1; table < first_chunk; table += 8) {
    const std::uint64_t offset = little_endian(file, table, 8);
    if (offset <= table) {
      throw_truncated(); // Writers fill the table in last.
    }
    const std::uint64_t length =
        little_endian(slice(file, offset, coordinates_bytes + 4), coordinates_bytes, 4);
    slice(file, offset + coordinates_bytes + 4, length);
    first_chunk = std::min(first_chunk, offset);
  }
}

} // namespace

OpencvHeader read_exr_header(ByteSpan file) {
  constexpr std::uint64_t tiled = 0x200;
  constexpr std::uint64_t deep_or_multi_part = 0x1800;
  const std::uint64_t flags = little_endian(file, 4, 4);
  if ((flags & deep_or_multi_part) != 0) {
    throw Error("deep and multi-part OpenEXR files are not supported");
  }
  Shape shape{{}, {0, Depth::f32}};
  ByteSpan rest = file.subspan(8);
  for (std::string_view name; !(name = take_exr_name(rest)).empty();) {
    take_exr_name(rest); // Its type.
    const ByteSpan value = slice(rest, 4, little_endian(rest, 0, 4));
    if (name == "channels") {
      shape.format.channels = count_exr_channels(value);
    } else if (name == "dataWindow") {
      shape.size = size_of_exr_window(value);
    }
    rest = rest.subspan(4 + value.size());
  }
  if (shape.bytes() == 0) {
    throw_damaged("OpenEXR", "its size or channels are missing");
  }
  check_exr_chunks(file, file.size() - rest.size(), (flags & tiled) != 0);
  return {.shape = shape, .premultiplied = shape.format.has_alpha()};
}

} // namespace texel
