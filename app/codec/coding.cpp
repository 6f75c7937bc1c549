#include "codec/coding.hpp"

#include "codec/samples.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

bool is_heif(std::optional<FileFormat> format) {
  return format == FileFormat::heic || format == FileFormat::avif;
}
bool has_chroma(std::optional<FileFormat> format) {
  return format == FileFormat::jpeg || is_heif(format);
}

bool holds_maximum(const Coding& source, FileFormat format, Format pixels) {
  const std::uint32_t maximum = source.maximum;
  if (pixels.depth != (maximum > 255 ? Depth::u16 : Depth::u8)) {
    return false;
  }
  const bool packs_grey = pixels.channels == 1 && (maximum == 1 || maximum == 3 || maximum == 15);
  switch (format) {
  case FileFormat::png:
    return packs_grey;
  case FileFormat::bmp:
  case FileFormat::pbm:
    return packs_grey && maximum == 1;
  case FileFormat::tiff:
    return packs_grey || source.format == format;
  case FileFormat::pnm:
    return source.format == FileFormat::pgm || source.format == FileFormat::ppm;
  default:
    return source.format == format || (is_heif(format) && is_heif(source.format));
  }
}

bool holds_palette(const Palette& palette, FileFormat format, int frames) {
  const auto with_alpha = [&](int alpha) {
    return std::ranges::count(palette, alpha, [](const auto& entry) { return int{entry[3]}; });
  };
  const auto see_through = std::ssize(palette) - with_alpha(255);
  switch (format) {
  case FileFormat::png:
    return frames == 1;
  case FileFormat::gif:
    return frames == 1 && see_through <= 1 && see_through == with_alpha(0);
  case FileFormat::tiff:
  case FileFormat::bmp:
    return see_through == 0;
  default:
    return false;
  }
}

Size chroma_step_for(Chroma chroma, int quality) {
  const bool halves = chroma == Chroma::half || (chroma == Chroma::automatic && quality < 90);
  return halves ? Size{2, 2} : Size{1, 1};
}

} // namespace

void check_options(FileFormat format, const EncodeOptions& options) {
  if (options.quality && (*options.quality < 1 || *options.quality > 100)) {
    throw UsageError(fmt::format("--quality must be 1 to 100, not {}", *options.quality));
  }
  if (options.effort && (*options.effort < 1 || *options.effort > 9)) {
    throw UsageError(fmt::format("--effort must be 1 to 9, not {}", *options.effort));
  }
  if (options.colours && (*options.colours < 2 || *options.colours > 256)) {
    throw UsageError(fmt::format("--colours must be 2 to 256, not {}", *options.colours));
  }
  if (options.lossless && (format == FileFormat::jpeg || format == FileFormat::gif ||
                           format == FileFormat::pbm || format == FileFormat::hdr)) {
    throw UsageError(fmt::format("{} cannot be --lossless; choose a --format such as png or webp",
                                 traits_of(format).title));
  }
}

Coding coding_to_write(const Coding& source, FileFormat format, Format pixels,
                       const EncodeOptions& options, int frames) {
  const bool is_own = source.format == format;
  // Only a file that takes its source's place must lose no more than that did.
  Coding coding = is_own && options.replaces_source ? source : Coding{};
  coding.format = format;
  coding.maximum = holds_maximum(source, format, pixels) ? source.maximum : 0;
  const bool holds_type =
      format == FileFormat::tiff || (format == FileFormat::exr && source.type == SampleType::half);
  coding.type = holds_type && pixels.depth == Depth::f32 ? source.type : SampleType::plain;
  const bool is_indexed = !source.palette.empty() && pixels.depth == Depth::u8 &&
                          holds_palette(source.palette, format, frames) &&
                          options.compression != TiffCompression::jpeg &&
                          !(options.colours && takes_colours(format)) && options.pyramid_tile == 0;
  coding.palette = is_indexed ? source.palette : Palette{};
  coding.index_bits =
      packed_bits_for(std::max(source.palette.size(), std::size_t{1} << source.index_bits));
  if (is_indexed && (!is_own || format == FileFormat::gif) && source.index_bits > 0) {
    // Files do use indices past the end of their palette, which other formats forbid.
    coding.palette.resize(std::max(coding.palette.size(), std::size_t{1} << source.index_bits),
                          {0, 0, 0, 255});
  }
  coding.dialect = is_own ? source.dialect : Coding::Dialect{};
  coding.dialect.is_bare &= options.replaces_source;
  if (options.compression && format == FileFormat::tiff) {
    coding.dialect.compression = tiff_number_of(*options.compression);
    coding.dialect.predictor = 0;
  } else if (format == FileFormat::tiff && coding.maximum == 1 && pixels.channels == 1 &&
             (!is_own || may_be_lossy(source))) {
    coding.dialect = {.compression = tiff_number_of(TiffCompression::group4),
                      .white_is_zero = true};
  }

  coding.lossless = options.lossless || (is_own && source.lossless && !options.quality);
  coding.progressive |= options.progressive;
  coding.quality =
      options.quality.value_or(coding.quality > 0 ? coding.quality : traits_of(format).quality);
  if (is_own && format == FileFormat::tiff) {
    coding.chroma_step = source.chroma_step; // It is part of the compression there.
  }
  if (options.chroma || coding.chroma_step == Size{} || (source.lossless && !coding.lossless)) {
    coding.chroma_step =
        chroma_step_for(options.chroma.value_or(Chroma::automatic), coding.quality);
  }
  return coding;
}

bool may_be_lossy(const Coding& coding) {
  const FileFormat format = coding.format.value_or(FileFormat::png);
  return format == FileFormat::tiff
             ? coding.dialect.compression == tiff_number_of(TiffCompression::jpeg)
             : traits_of(format).quality > 0;
}

bool asks_to_requantise(const Coding& source, const EncodeOptions& options) {
  const bool other_chroma = options.chroma && has_chroma(source.format) &&
                            source.chroma_step != Size{} &&
                            chroma_step_for(*options.chroma, source.quality) != source.chroma_step;
  const bool fewer_colours =
      options.colours && source.format && takes_colours(*source.format) &&
      (source.palette.empty() || std::ssize(source.palette) > options.colours);
  return fewer_colours ||
         (may_be_lossy(source) &&
          (options.quality || (options.lossless && !source.lossless) || other_chroma));
}

bool asks_to_repack(const Coding& source, const EncodeOptions& options) {
  const bool has_effort = source.format == FileFormat::png || source.format == FileFormat::tiff ||
                          (source.format != FileFormat::jp2 &&
                           traits_of(source.format.value_or(FileFormat::png)).quality > 0);
  return (options.effort && has_effort) ||
         (source.format == FileFormat::jpeg && options.progressive && !source.progressive) ||
         (source.format == FileFormat::tiff && options.compression &&
          tiff_number_of(*options.compression) != source.dialect.compression);
}

} // namespace texel
