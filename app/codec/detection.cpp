// Tells a format by the first bytes of a file.

#include "codec/bytes.hpp"
#include "codec/codec.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace texel {
namespace {

/// HEIC and AVIF share their container with videos; the brands in its first box tell them apart.
std::optional<FileFormat> format_of_brands(ByteSpan head) {
  const std::size_t end = std::min<std::size_t>(big_endian(head, 0, 4), head.size());
  for (std::size_t offset = 8; offset + 4 <= end; offset += 4) {
    const std::string_view brand = text_of(head.subspan(offset, 4));
    if (brand == "avif" || brand == "avis") {
      return FileFormat::avif;
    }
    if (brand == "heic" || brand == "heix" || brand == "hevc" || brand == "hevx") {
      return FileFormat::heic;
    }
  }
  return std::nullopt;
}

bool starts_as_canon_raw(ByteSpan head) {
  return (has_text(head, 0, "II*") && has_text(head, 8, "CR\x02")) || has_text(head, 4, "ftypcrx ");
}

// Two letters are a weak signature, so these two also look at what follows.

bool starts_as_bmp(ByteSpan head) {
  constexpr std::array<std::uint64_t, 7> header_sizes = {12, 40, 52, 56, 64, 108, 124};
  return has_text(head, 0, "BM") && head.size() >= 18 &&
         std::ranges::count(header_sizes, little_endian(head, 14, 4)) > 0;
}

bool starts_as_pnm(std::string_view head) {
  const std::size_t field = head.find_first_not_of(" \t\r\n", 2);
  return field != std::string_view::npos && field > 2 && head[0] == 'P' && head[1] >= '1' &&
         head[1] <= '6' && (head[field] == '#' || (head[field] >= '0' && head[field] <= '9'));
}

} // namespace

std::optional<FileFormat> detect_format(const Source& source) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, FileFormat>, 15> signatures = {{
      {"\xff\xd8\xff", FileFormat::jpeg},
      {"\x89PNG\r\n\x1a\n", FileFormat::png},
      {"II*\0"sv, FileFormat::tiff},
      {"MM\0*"sv, FileFormat::tiff},
      {"II+\0"sv, FileFormat::tiff},
      {"MM\0+"sv, FileFormat::tiff},
      {"GIF87a", FileFormat::gif},
      {"GIF89a", FileFormat::gif},
      {"#?RADIANCE\n", FileFormat::hdr},
      {"#?RGBE\n", FileFormat::hdr},
      {"v/1\x01", FileFormat::exr},
      {"\0\0\0\x0cjP  \r\n\x87\n"sv, FileFormat::jp2},
      {"\xff\x4f\xff\x51", FileFormat::jp2},
      {"\0\0\0\x0cJXL \r\n\x87\n"sv, FileFormat::jxl},
      {"\xff\x0a", FileFormat::jxl},
  }};
  const Bytes head = source.head(64);
  if (starts_as_canon_raw(head)) {
    return std::nullopt;
  }
  for (const auto& [signature, format] : signatures) {
    if (has_text(head, 0, signature)) {
      return format;
    }
  }
  if (has_text(head, 0, "RIFF") && has_text(head, 8, "WEBP")) {
    return FileFormat::webp;
  }
  if (has_text(head, 4, "ftyp")) {
    return format_of_brands(head);
  }
  if (starts_as_pnm(text_of(head))) {
    return std::array{FileFormat::pbm, FileFormat::pgm, FileFormat::ppm}.at((head[1] - '1') % 3);
  }
  return starts_as_bmp(head) ? std::optional(FileFormat::bmp) : std::nullopt;
}

std::string_view unread_image_kind(const Source& source, const std::filesystem::path& name) {
  using namespace std::string_view_literals;
  constexpr std::string_view raw = "camera raw files";
  struct Kind {
    std::string_view name;
    std::string_view extensions;
    std::string_view signature;
  };
  constexpr std::array<Kind, 11> kinds = {{
      {raw,
       "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf "
       "srw x3f",
       "FUJIFILMCCD-RAW"},
      {"Photoshop files", "psd psb", "8BPS"},
      {"GIMP files", "xcf", "gimp xcf"},
      {"icon files", "ico cur icns", "\0\0\1\0\1\0"sv},
      {"SVG drawings", "svg svgz", "<svg"},
      {"PDF files", "pdf", "%PDF-"},
      {"PAM or PFM images", "pam pfm", "P7\n"},
      {"QOI images", "qoi", "qoif"},
      {"DDS textures", "dds", "DDS |"},
      {"FITS images", "fits fit", "SIMPLE  ="},
      {"JPEG XR images", "jxr wdp", "II\xbc\1"},
  }};
  const Bytes head = source.head(16);
  const std::string extension = lower_case(name.extension().string()).erase(0, 1);
  const std::optional<FileFormat> format = detect_format(source);
  for (const Kind& kind : kinds) {
    // Most raw files are TIFFs whose first page is only a preview.
    const bool may_be = !format || (format == FileFormat::tiff && kind.name == raw);
    if (may_be && (has_text(head, 0, kind.signature) ||
                   std::ranges::count(split(kind.extensions, ' '), extension) > 0)) {
      return kind.name;
    }
  }
  return starts_as_canon_raw(head) ? raw : "";
}

} // namespace texel
