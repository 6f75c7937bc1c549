#include "codec/bmp/header.hpp"

#include "codec/metadata.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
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

/// Each entry's blue, green and red.
std::vector<std::size_t> palette_offsets(ByteSpan file, const BmpLayout& layout) {
  const std::size_t start = bmp_file_header_bytes + layout.header_bytes;
  const std::size_t step = layout.header_bytes == 12 ? 3 : 4;
  const std::size_t end =
      std::min({layout.pixels_offset, start + (step << layout.bits), file.size()});
  std::vector<std::size_t> offsets;
  for (std::size_t offset = start; offset + step <= end; offset += step) {
    offsets.push_back(offset);
  }
  return offsets;
}

/// From black to white in even steps.
Palette grey_ramp(int bits) {
  Palette ramp;
  for (int index = 0; index < 1 << bits; ++index) {
    const auto grey = static_cast<std::uint8_t>(index * 255 / ((1 << bits) - 1));
    ramp.push_back({grey, grey, grey, 255});
  }
  return ramp;
}

/// A ramp is how BMP stores grey.
void read_palette(ByteSpan file, const BmpLayout& layout, Frame& frame) {
  Palette palette;
  for (const std::size_t offset : palette_offsets(file, layout)) {
    palette.push_back({file[offset + 2], file[offset + 1], file[offset], 255});
  }
  if (palette.empty()) {
    file.size() < layout.pixels_offset ? throw_truncated()
                                       : throw_damaged("BMP", "its palette is missing");
  }
  frame.shape.format = {1};
  if (layout.bits != 4 && palette == grey_ramp(layout.bits)) {
    frame.coding.maximum = layout.bits == 1 ? 1 : 0;
  } else {
    frame.coding.palette = palette;
    frame.coding.index_bits = layout.bits;
    frame.is_indexed = true;
  }
}

} // namespace

void read_bmp_header(const Source& source, Reader& reader) {
  const auto mapped = source.map();
  const ByteSpan file = *mapped;
  const BmpLayout layout(file);
  const bool run_length = layout.compression == bmp_rle8 || layout.compression == bmp_rle4;
  constexpr std::array known_bits = {1, 4, 8, 16, 24, 32};
  if (std::ranges::count(known_bits, layout.bits) == 0 ||
      !(layout.compression == bmp_plain || (layout.has_masks() && layout.is_packed()) ||
        (run_length && layout.bits == (layout.compression == bmp_rle8 ? 8 : 4)))) {
    throw Error("this BMP's compression or bits per pixel are not supported");
  }

  Frame& frame = reader.frame;
  frame.shape = {layout.size, {layout.masks[3] != 0 ? 4 : 3}};
  std::uint64_t end = layout.pixels_offset + (run_length ? little_endian(file, 34, 4)
                                                         : layout.row_bytes * layout.size.height);
  reader.is_truncated = file.size() < end;
  if (layout.bits <= 8) {
    read_palette(file, layout, frame);
  }
  if (std::ranges::any_of(layout.masks,
                          [](std::uint32_t mask) { return std::popcount(mask) > 8; })) {
    frame.parts.push_back({"its samples of more than 8 bits"});
  }
  if (layout.header_bytes > 12) {
    frame.density =
        density_of(little_endian(file, 38, 4), little_endian(file, 42, 4), metres_per_inch);
  }
  if (layout.header_bytes >= bmp_v4_header_bytes && little_endian(file, 70, 4) == 0 &&
      !is_padding(slice(file, 74, 48))) {
    frame.parts.push_back({"its own primaries and gamma"});
  }
  if (layout.header_bytes == 124 && has_text(file, 70, "DEBM")) { // "Embedded", backwards.
    const std::uint64_t start = bmp_file_header_bytes + little_endian(file, 126, 4);
    frame.colour.icc = copy_of(slice(file, start, little_endian(file, 130, 4)));
    frame.parts.push_back({"its colour profile", FilePart::Kind::colour_model});
    end = std::max(end, start + frame.colour.icc.size());
  }
  note_trailing_data(source, run_length && little_endian(file, 34, 4) == 0 ? file.size() : end,
                     frame);
}

Bytes with_indices_as_greys(ByteSpan file) {
  Bytes copy = copy_of(file);
  std::uint8_t index = 0;
  for (const std::size_t offset : palette_offsets(file, BmpLayout(file))) {
    std::fill_n(&copy[offset], 3, index++);
  }
  return copy;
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

int bmp_bits_of(const Frame& frame) {
  if (frame.is_indexed) {
    return frame.coding.index_bits == 2 ? 4 : frame.coding.index_bits;
  }
  return frame.coding.maximum == 1 ? 1 : 8 * frame.shape.format.channels;
}

Bytes with_bmp_header(ByteSpan file, const Frame& frame) {
  const ByteSpan rows = file.subspan(BmpLayout(file).pixels_offset);
  const int bits = bmp_bits_of(frame);
  const Palette palette = frame.is_indexed || bits > 8 ? frame.coding.palette : grey_ramp(bits);
  const std::size_t header_bytes = bits == 32 ? bmp_v4_header_bytes : 40;
  const std::size_t pixels_offset = bmp_file_header_bytes + header_bytes + 4 * palette.size();
  const Density density = frame.density.value_or(Density{});
  Bytes header = copy_of(bytes_of("BM"));
  const auto add = [&](auto... fields) { (append_little_endian(header, fields, 4), ...); };
  add(pixels_offset + rows.size(), 0, pixels_offset, header_bytes, frame.shape.size.width,
      frame.shape.size.height);
  add(bits << 16 | 1, bits == 32 ? bmp_masks : bmp_plain, rows.size()); // One plane.
  add(std::lround(density.across / metres_per_inch), std::lround(density.down / metres_per_inch),
      palette.size(), 0);
  if (bits == 32) {
    add(0xff0000, 0xff00, 0xff, 0xff000000, code_of("sRGB"));
  }
  for (const auto& entry : palette) {
    add(entry[0] << 16 | entry[1] << 8 | entry[2]);
  }
  header.resize(pixels_offset);
  append(header, rows);
  return header;
}

} // namespace texel
