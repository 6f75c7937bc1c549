#include "codec/boxes.hpp"
#include "codec/opencv/headers.hpp"

namespace texel {

OpencvHeader read_jp2_header(ByteSpan file) {
  const bool is_bare = has_text(file, 0, "\xff\x4f");
  const ByteSpan stream = is_bare ? file : find_box(file, "jp2c");
  if (stream.size() < 2 || !has_text(stream, stream.size() - 2, "\xff\xd9")) {
    throw_truncated();
  }
  // The stream starts with its SIZ segment: the far corner, the near corner, tiles, components.
  const auto side = [&](std::size_t offset) {
    return static_cast<std::int64_t>(big_endian(stream, offset, 4) -
                                     big_endian(stream, offset + 8, 4));
  };
  const auto components = static_cast<int>(big_endian(stream, 40, 2));
  const int bits = static_cast<int>(big_endian(stream, 42, 1)) + 1; // Above 128 if signed.
  const ByteSpan boxes = is_bare ? ByteSpan{} : find_box(file, "jp2h");
  if (components < 1 || components > 4 || components == 2 || bits < 8 || bits > 16 ||
      !find_box(boxes, "pclr").empty()) {
    throw Error("JPEG 2000 is supported only as grey, RGB or RGBA of 8 to 16 unsigned bits");
  }
  for (int c = 0; c < components; ++c) {
    if (big_endian(stream, 43 + 3 * c, 2) != 0x0101) {
      throw Error("JPEG 2000 with subsampled channels is not supported");
    }
  }
  OpencvHeader header{
      .shape = {checked_size(side(8), side(12)), {components, bits > 8 ? Depth::u16 : Depth::u8}},
      .bits = bits};
  if (const ByteSpan colour = find_box(boxes, "colr"); colour.size() > 3 && colour[0] != 1) {
    header.icc = copy_of(colour.subspan(3));
  }
  return header;
}

} // namespace texel
