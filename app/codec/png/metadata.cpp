// libpng 1.6.39 knows no cICP, and sees what follows the pixels only after decoding them.

#include "codec/metadata.hpp"
#include "codec/png/chunks.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

constexpr std::string_view png_xmp_keyword{"XML:com.adobe.xmp\0", 18};
constexpr std::size_t largest_png_metadata = 32 << 20;
constexpr double png_fixed_one = 100000;
constexpr double metres_per_inch = 0.0254;

Bytes inflate_metadata(ByteSpan packed) {
  for (std::size_t room = 64 << 10; room <= largest_png_metadata; room *= 8) {
    Bytes data(room);
    uLongf size = room;
    const int status = uncompress(data.data(), &size, packed.data(), packed.size());
    if (status == Z_OK) {
      data.resize(size);
      return data;
    }
    if (status != Z_BUF_ERROR) {
      break;
    }
  }
  throw_damaged("PNG", "its colour profile or XMP is corrupt or larger than 32 MB");
}

ByteSpan after_terminator(ByteSpan data) {
  const std::size_t end = std::ranges::find(data, 0) - data.begin();
  return data.subspan(std::min(end + 1, data.size()));
}

Bytes parse_xmp_chunk(ByteSpan data) {
  const ByteSpan flags = slice(data, png_xmp_keyword.size(), 2);
  // A language and a translated keyword come before the text.
  const ByteSpan text =
      after_terminator(after_terminator(data.subspan(png_xmp_keyword.size() + 2)));
  return flags[0] != 0 ? inflate_metadata(text) : copy_of(text);
}

void parse_text_chunk(const std::string& type, ByteSpan data, Frame& frame) {
  if (has_text(data, 0, png_xmp_keyword)) {
    if (type == "iTXt" && frame.xmp.empty()) {
      frame.xmp = parse_xmp_chunk(data);
    }
  } else if (!has_text(data, 0, "Raw profile type") && !has_text(data, 0, "exif:")) {
    // Those are ImageMagick's copies of the EXIF, whose orientation and preview would be stale.
    frame.notes.push_back({FileFormat::png, type, copy_of(data)});
  }
}

void parse_colour_chunk(std::string_view type, ByteSpan data, ColourSpace& colour) {
  const auto fixed = [&](std::size_t index) {
    return static_cast<double>(big_endian(data, 4 * index, 4)) / png_fixed_one;
  };
  if (type == "iCCP" && after_terminator(data).size() > 1) {
    colour.icc = inflate_metadata(after_terminator(data).subspan(1));
  } else if (type == "cICP" && data.size() == 4) {
    colour.cicp = {data[0], data[1]};
  } else if (type == "sRGB" && data.size() == 1) {
    colour.srgb_intent = data[0];
  } else if (type == "gAMA" && data.size() == 4 && fixed(0) > 0) {
    colour.gamma = fixed(0);
  } else if (type == "cHRM" && data.size() == 32 && fixed(1) > 0) {
    colour.chromaticities = {fixed(0), fixed(1), fixed(2), fixed(3),
                             fixed(4), fixed(5), fixed(6), fixed(7)};
  }
}

void append_fixed_chunk(Bytes& file, std::string_view type, std::span<const double> values) {
  Bytes data;
  for (const double value : values) {
    append_big_endian(data, std::llround(value * png_fixed_one), 4);
  }
  append_chunk(file, type, data);
}

} // namespace

void read_png_metadata(const Source& source, const std::vector<PngChunk>& chunks, Frame& frame) {
  // Only the first of each of these counts.
  std::vector<std::string_view> singles = {"iCCP", "cICP", "sRGB", "gAMA", "cHRM", "eXIf", "pHYs"};
  std::size_t total = 0;
  for (const PngChunk& chunk : chunks) {
    const bool is_text = chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt";
    if (!is_text && std::erase(singles, chunk.type) == 0) {
      continue;
    }
    total += chunk.length;
    if (total > 4 * largest_png_metadata) {
      throw_damaged("PNG", "it has more than 128 MB of metadata");
    }
    const Bytes data = read_chunk(source, chunk);
    if (is_text) {
      parse_text_chunk(chunk.type, data, frame);
    } else if (chunk.type == "eXIf") {
      adopt_exif(frame, data);
    } else if (chunk.type == "pHYs" && data.size() == 9 && data[8] == 1) {
      const auto per_metre = [&](int at) { return static_cast<double>(big_endian(data, at, 4)); };
      frame.density = density_of(per_metre(0), per_metre(4), metres_per_inch);
    } else {
      parse_colour_chunk(chunk.type, data, frame.colour);
    }
  }
}

void append_png_metadata(Bytes& file, const Frame& frame) {
  const ColourSpace& colour = frame.colour;
  if (colour.cicp) {
    append_chunk(file, "cICP",
                 Bytes{static_cast<std::uint8_t>(colour.cicp->primaries),
                       static_cast<std::uint8_t>(colour.cicp->transfer), 0, 1});
  }
  if (!colour.icc.empty()) {
    uLongf size = compressBound(colour.icc.size());
    Bytes packed(size);
    if (compress(packed.data(), &size, colour.icc.data(), colour.icc.size()) != Z_OK) {
      throw std::bad_alloc();
    }
    append_chunk(file, "iCCP", joined({"icc\0\0", 5}, {packed.data(), size}));
  } else if (colour.srgb_intent) {
    append_chunk(file, "sRGB", Bytes{static_cast<std::uint8_t>(*colour.srgb_intent)});
  }
  if (colour.gamma) {
    append_fixed_chunk(file, "gAMA", {&*colour.gamma, 1});
  }
  if (colour.chromaticities) {
    append_fixed_chunk(file, "cHRM", *colour.chromaticities);
  }
  if (frame.density) {
    Bytes density;
    append_big_endian(density, std::llround(frame.density->across / metres_per_inch), 4);
    append_big_endian(density, std::llround(frame.density->down / metres_per_inch), 4);
    density.push_back(1); // Per metre.
    append_chunk(file, "pHYs", density);
  }
  for (const Note& note : frame.notes) {
    append_chunk(file, note.type, note.data);
  }
  if (!frame.exif.empty()) {
    append_chunk(file, "eXIf", frame.exif);
  }
  if (!frame.xmp.empty()) {
    // Not compressed, in no language.
    append_chunk(file, "iTXt", joined(std::string(png_xmp_keyword).append(4, '\0'), frame.xmp));
  }
}

} // namespace texel
