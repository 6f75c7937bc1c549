// libpng 1.6.39 knows no cICP, and sees what follows the pixels only after decoding them.

#include "codec/metadata.hpp"
#include "codec/exif.hpp"
#include "codec/palette.hpp"
#include "codec/parts.hpp"
#include "codec/png/chunks.hpp"
#include "codec/png/png.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>

namespace texel {
namespace {

constexpr std::string_view png_xmp_keyword{"XML:com.adobe.xmp\0", 18};
constexpr std::size_t largest_png_metadata = 32 << 20;
constexpr double png_fixed_one = 100000;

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
  const std::string_view keyword = text_of(data).substr(0, text_of(data).find('\0'));
  // ImageMagick also copies each tag of the EXIF, and these would be stale.
  const bool is_stale = keyword == "exif:Orientation" || keyword.starts_with("exif:Pixel") ||
                        keyword.starts_with("exif:thumbnail:");
  if (has_text(data, 0, png_xmp_keyword)) {
    frame.xmp = type == "iTXt" ? parse_xmp_chunk(data) : copy_of(after_terminator(data));
  } else if (keyword == "Raw profile type exif" || keyword == "Raw profile type APP1") {
    if (frame.exif.empty()) {
      adopt_exif_but_orientation(frame, parse_raw_profile(type, data));
    }
  } else if (keyword == "Raw profile type xmp") {
    frame.xmp = frame.xmp.empty() ? parse_raw_profile(type, data) : frame.xmp;
  } else if (!is_stale) {
    const Change survives =
        keyword == "Raw profile type 8bim" ? survival_of_unknown(data.size()) : Change::altered;
    frame.parts.push_back(
        part_with("text", FilePart::Kind::metadata, survives, code_of(type), data));
  }
}

/// The depth and the colour type, in whose terms some chunks are written.
ByteSpan sample_layout(ByteSpan header) { return slice(header, 8, 2); }
bool depends_on_layout(std::string_view type) { return type == "sBIT" || type == "bKGD"; }

/// The contents of a chunk that `part_of_chunk` took, in the terms of another header. Empty if it
/// cannot be put in them.
Bytes in_layout_of(ByteSpan header, std::string_view type, ByteSpan part) {
  const ByteSpan was = part.first(2);
  const ByteSpan now = sample_layout(header);
  if (std::ranges::equal(was, now)) {
    return copy_of(part.subspan(2));
  }
  constexpr int palette_and_colour = 3;
  Bytes background;
  if (type == "bKGD" && (was[1] & palette_and_colour) == (now[1] & palette_and_colour) &&
      now[1] != palette_and_colour) {
    const double scale = (std::exp2(now[0]) - 1) / (std::exp2(was[0]) - 1);
    for (std::size_t at = 2; at + 2 <= part.size(); at += 2) {
      append_big_endian(background, std::llround(big_endian(part, at, 2) * scale), 2);
    }
  }
  return background;
}

FilePart part_of_chunk(const std::string& type, ByteSpan data, ByteSpan header) {
  const std::string name = fmt::format("a {} chunk", printable(type));
  if (type == "caBX") {
    return {"content credentials", FilePart::Kind::metadata};
  }
  if (depends_on_layout(type)) {
    return part_with(name, FilePart::Kind::metadata, Change::altered, code_of(type),
                     joined(text_of(sample_layout(header)), data));
  }
  constexpr std::array<std::string_view, 6> lasting = {"tIME", "sPLT", "mDCV",
                                                       "mDCv", "cLLI", "cLLi"};
  constexpr std::array<std::string_view, 3> in_pixels = {"sCAL", "oFFs", "npTc"};
  // A capital at the end says that the chunk depends on the pixels.
  const bool lasts = std::ranges::count(lasting, type) > 0 ||
                     (type[3] >= 'a' && std::ranges::count(in_pixels, type) == 0);
  return part_with(name, FilePart::Kind::metadata,
                   lasts ? survival_of_unknown(data.size()) : Change::none, code_of(type), data);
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

void append_palette(Bytes& file, const Palette& palette) {
  Bytes alphas;
  for (const auto& entry : palette) {
    alphas.push_back(entry[3]);
  }
  alphas.resize(text_of(alphas).find_last_not_of('\xff') + 1);
  if (!palette.empty()) {
    append_chunk(file, "PLTE", colours_of(palette));
  }
  if (!alphas.empty()) {
    append_chunk(file, "tRNS", alphas);
  }
}

} // namespace

Bytes parse_raw_profile(const std::string& type, ByteSpan data) {
  const ByteSpan rest = after_terminator(data);
  const Bytes text =
      type == "zTXt" ? inflate_metadata(slice(rest, 1, rest.size() - 1)) : copy_of(rest);
  std::istringstream words{std::string(text_of(text))};
  std::string name;
  std::size_t length = 0;
  std::getline(words >> std::ws, name) >> length;
  Bytes profile;
  for (std::array<char, 2> digits{}; profile.size() < length && words >> digits[0] >> digits[1];) {
    std::from_chars(digits.begin(), digits.end(), profile.emplace_back(), 16);
  }
  return profile;
}

void read_png_metadata(const Source& source, const std::vector<PngChunk>& chunks, Reader& reader) {
  Frame& frame = reader.frame;
  // Only the first of each of these counts.
  constexpr std::array<std::string_view, 7> singles = {"iCCP", "cICP", "sRGB", "gAMA",
                                                       "cHRM", "eXIf", "pHYs"};
  // The pixels' own, then what is worked out from them: a histogram, Apple's index, and
  // ImageMagick's copy of EXIF's orientation.
  constexpr std::array<std::string_view, 11> passed = {
      "IHDR", "PLTE", "IDAT", "IEND", "tRNS", "acTL", "fcTL", "fdAT", "hIST", "iDOT", "orNT"};
  const Bytes header = read_chunk(source, chunks.front());
  const bool has_frames = std::ranges::count(chunks, "fcTL", &PngChunk::type) > 0;
  std::set<std::string> seen;
  std::optional<Density> own_density;
  std::size_t total = 0;
  for (const PngChunk& chunk : chunks) {
    const bool is_single = std::ranges::count(singles, chunk.type) > 0;
    const bool is_text = chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt";
    if (chunk.type == "tRNS") {
      read_chunk(source, chunk); // The pixels would be wrong without it.
    }
    if (std::ranges::count(passed, chunk.type) > 0 ||
        (is_single && !seen.insert(chunk.type).second)) {
      continue;
    }
    total += chunk.end() <= source.size() ? chunk.length : 0;
    if (total > 4 * largest_png_metadata) {
      throw_damaged("PNG", "it has more than 128 MB of metadata");
    }
    try {
      const Bytes data = read_chunk(source, chunk);
      if (is_text) {
        parse_text_chunk(chunk.type, data, frame);
      } else if (chunk.type == "eXIf") {
        adopt_exif(frame, data);
      } else if (chunk.type == "pHYs") {
        const auto count = [&](int at) { return static_cast<double>(big_endian(data, at, 4)); };
        own_density =
            density_of(count(0), count(4), big_endian(data, 8, 1) == 1 ? metres_per_inch : 0);
      } else if (is_single) {
        parse_colour_chunk(chunk.type, data, frame.colour);
        reader.is_narrow_range |= chunk.type == "cICP" && data.size() == 4 && data[3] == 0;
      } else {
        frame.parts.push_back(part_of_chunk(chunk.type, data, header));
      }
    } catch (const Error&) {
      // The damage may be to the very name of a chunk that holds a frame.
      if (!is_single && !is_text && chunk.end() <= source.size() && has_frames) {
        throw;
      }
      frame.parts.push_back({chunk.type == "iCCP"
                                 ? "a damaged colour profile"
                                 : fmt::format("a damaged {} chunk", printable(chunk.type)),
                             FilePart::Kind::damaged});
    }
  }
  frame.density = own_density ? own_density : frame.density;
  note_trailing_data(source, chunks.back().type == "IEND" ? chunks.back().end() : source.size(),
                     frame);
}

void append_png_metadata(Bytes& file, const Frame& frame, ByteSpan header) {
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
    density.push_back(frame.density->has_unit ? 1 : 0);
    append_chunk(file, "pHYs", density);
  }
  const auto append_parts = [&](bool after_palette) {
    for (const FilePart& part : frame.parts) {
      const std::string type = type_of(part.code);
      if ((type == "bKGD") != after_palette) {
        continue;
      }
      if (!depends_on_layout(type)) {
        append_chunk(file, type, part.bytes());
      } else if (const Bytes data = in_layout_of(header, type, part.bytes()); !data.empty()) {
        append_chunk(file, type, data);
      }
    }
  };
  append_parts(false);
  append_palette(file, frame.coding.palette);
  append_parts(true);
  if (!frame.exif.empty()) {
    append_chunk(file, "eXIf", frame.exif);
  }
  if (!frame.xmp.empty()) {
    // Not compressed, in no language.
    append_chunk(file, "iTXt", joined(std::string(png_xmp_keyword).append(4, '\0'), frame.xmp));
  }
}

} // namespace texel
