#include "codec/opencv/headers.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace texel {
namespace {

constexpr std::size_t bmp_file_header_bytes = 14;
constexpr std::size_t bmp_v4_header_bytes = 108;
enum BmpCompression : std::uint8_t {
  bmp_plain,
  bmp_rle8,
  bmp_rle4,
  bmp_masks,
  bmp_alpha_masks = 6
};

struct BmpLayout {
  explicit BmpLayout(ByteSpan file)
      : pixels_offset(little_endian(file, 10, 4)), header_bytes(little_endian(file, 14, 4)) {
    const auto field = [&](std::size_t offset, int count) -> std::int64_t {
      return static_cast<std::int32_t>(little_endian(file, offset, count));
    };
    const bool is_os2 = header_bytes == 12;
    const std::int64_t height = is_os2 ? field(20, 2) : field(22, 4);
    size = checked_size(field(18, is_os2 ? 2 : 4), std::abs(height));
    bottom_up = height > 0;
    bits = static_cast<int>(field(is_os2 ? 24 : 28, 2));
    compression = is_os2 ? 0 : field(30, 4);
    row_bytes = (static_cast<std::size_t>(size.width) * bits + 31) / 32 * 4;
    masks = bits == 16 ? Masks{0x7c00, 0x3e0, 0x1f} : Masks{0xff0000, 0xff00, 0xff};
    if (has_masks()) {
      const bool has_fourth = header_bytes >= 56 || compression == bmp_alpha_masks;
      for (int c = 0; c < (has_fourth ? 4 : 3); ++c) {
        masks[c] = field(54 + 4 * c, 4);
      }
    }
  }

  bool has_masks() const { return compression == bmp_masks || compression == bmp_alpha_masks; }
  bool is_packed() const { return bits == 16 || bits == 32; }

  using Masks = std::array<std::uint32_t, 4>;
  std::size_t pixels_offset;
  std::size_t header_bytes;
  Size size;
  bool bottom_up;
  int bits;
  std::int64_t compression;
  std::size_t row_bytes;
  Masks masks;
};

bool has_grey_palette(ByteSpan file, const BmpLayout& layout) {
  const std::size_t start = bmp_file_header_bytes + layout.header_bytes;
  const std::size_t step = layout.header_bytes == 12 ? 3 : 4;
  const std::size_t end = std::min(layout.pixels_offset, start + (step << layout.bits));
  for (std::size_t offset = start; offset + step <= end; offset += step) {
    const ByteSpan colour = slice(file, offset, 3);
    if (colour[0] != colour[1] || colour[0] != colour[2]) {
      return false;
    }
  }
  return true;
}

} // namespace

OpencvHeader read_bmp_header(ByteSpan file) {
  const BmpLayout layout(file);
  const bool run_length = layout.compression == bmp_rle8 || layout.compression == bmp_rle4;
  constexpr std::array known_bits = {1, 4, 8, 16, 24, 32};
  if (std::ranges::count(known_bits, layout.bits) == 0 ||
      !(layout.compression == bmp_plain || (layout.has_masks() && layout.is_packed()) ||
        (run_length && layout.bits == (layout.compression == bmp_rle8 ? 8 : 4)))) {
    throw Error("this BMP's compression or bits per pixel are not supported");
  }

  OpencvHeader header{{layout.size, {layout.masks[3] != 0 ? 4 : 3}}};
  header.is_truncated =
      file.size() < layout.pixels_offset + (run_length ? little_endian(file, 34, 4)
                                                       : layout.row_bytes * layout.size.height);
  if (layout.bits <= 8 && has_grey_palette(file, layout)) {
    header.shape.format.channels = 1;
  }
  if (layout.header_bytes == 124 && has_text(file, 70, "DEBM")) { // "Embedded", backwards.
    header.icc = copy_of(slice(file, bmp_file_header_bytes + little_endian(file, 126, 4),
                               little_endian(file, 130, 4)));
  }
  return header;
}

bool decode_masked_bmp(ByteSpan file, MutableView pixels) {
  const BmpLayout layout(file);
  if (!layout.is_packed()) {
    return false;
  }
  const int channels = pixels.shape.format.channels;
  const std::size_t step = layout.bits / 8;
  for (int y = 0; y < layout.size.height; ++y) {
    const int stored_y = layout.bottom_up ? layout.size.height - 1 - y : y;
    const ByteSpan stored =
        slice(file, layout.pixels_offset + stored_y * layout.row_bytes, layout.row_bytes);
    const auto row = samples_of(pixels, y);
    for (int x = 0; x < layout.size.width; ++x) {
      const std::uint8_t* bytes = &stored[x * step];
      const std::uint32_t high = step == 4 ? bytes[2] | bytes[3] << 8 : 0;
      const std::uint32_t pixel = bytes[0] | bytes[1] << 8 | high << 16;
      for (int c = 0; c < channels; ++c) {
        const std::uint32_t mask = layout.masks[c];
        const int shift = std::countr_zero(mask) % 32;
        const std::uint32_t value = (pixel & mask) >> shift;
        row[x * channels + c] =
            mask >> shift == 255 || mask == 0 ? value : rescaled(value, mask >> shift, 255);
      }
    }
  }
  return true;
}

void declare_bmp_alpha(Bytes& file) {
  const BmpLayout old(file);
  const std::size_t pixels_offset = bmp_file_header_bytes + bmp_v4_header_bytes;
  const std::size_t pixel_bytes = file.size() - old.pixels_offset;
  Bytes header = copy_of(bytes_of("BM"));
  const auto add = [&](std::initializer_list<std::uint64_t> fields) {
    for (const std::uint64_t field : fields) {
      append_little_endian(header, field, 4);
    }
  };
  add({pixels_offset + pixel_bytes, 0, pixels_offset, bmp_v4_header_bytes});
  append(header, slice(file, 18, 12)); // Width, height, planes and bits.
  add({bmp_masks, pixel_bytes, 0, 0, 0, 0, 0xff0000, 0xff00, 0xff, 0xff000000});
  append(header, bytes_of("BGRs")); // "sRGB", backwards.
  header.resize(pixels_offset);
  append(header, ByteSpan(file).subspan(old.pixels_offset));
  file = std::move(header);
}

} // namespace texel
