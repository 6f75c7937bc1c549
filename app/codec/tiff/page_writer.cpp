#include "codec/tiff/page_writer.hpp"

#include "codec/samples.hpp"

#include <Imath/half.h>

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

template <typename Stored>
void append_as(Bytes& bytes, std::span<const float> samples, double unit) {
  using Limits = std::numeric_limits<Stored>;
  for (const float sample : samples) {
    const double value =
        std::clamp<double>(std::nearbyint(sample * unit), Limits::lowest(), Limits::max());
    const auto stored = static_cast<Stored>(std::isnan(value) ? 0 : value);
    append(bytes, bytes_at(&stored, sizeof stored));
  }
}

void append_floats_as(Bytes& bytes, std::span<const float> samples, SampleType type) {
  if (type == SampleType::half) {
    for (const float sample : samples) {
      const imath_half_bits_t stored = imath_float_to_half(sample);
      append(bytes, bytes_at(&stored, sizeof stored));
    }
    return;
  }
  constexpr std::array writers = {append_as<std::int8_t>, append_as<std::int16_t>,
                                  append_as<std::int32_t>, append_as<std::uint32_t>};
  writers.at(static_cast<int>(type) - static_cast<int>(SampleType::int8))(bytes, samples,
                                                                          unit_of(type));
}

} // namespace

int bits_per_sample(const Frame& frame) {
  const Coding& coding = frame.coding;
  if (frame.is_indexed) {
    return coding.index_bits;
  }
  if (coding.type != SampleType::plain) {
    return std::array{0, 16, 8, 16, 32, 32}.at(static_cast<std::size_t>(coding.type));
  }
  return static_cast<int>(coding.maximum != 0 ? std::bit_width(coding.maximum)
                                              : 8 * sample_bytes(frame.shape.format.depth));
}

std::string tiff_mode_for(const Frame& frame) {
  return has_text(frame.exif, 0, "MM") ? "wb" : "wl";
}

TiffPageWriter::TiffPageWriter(TiffFile& file, const Frame& frame, const EncodeOptions& options,
                               std::span<const Image> extras)
    : file_(file), frame_(frame), options_(options), extras_(extras),
      bits_(bits_per_sample(frame)) {
  file_.set(TIFFTAG_IMAGEWIDTH, frame.shape.size.width);
  file_.set(TIFFTAG_IMAGELENGTH, frame.shape.size.height);
  file_.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set_samples();
  set_compression();
  if (frame.density) {
    file_.set(TIFFTAG_XRESOLUTION, frame.density->across);
    file_.set(TIFFTAG_YRESOLUTION, frame.density->down);
    file_.set(TIFFTAG_RESOLUTIONUNIT, frame.density->has_unit ? RESUNIT_INCH : RESUNIT_NONE);
  }
  set_blob(TIFFTAG_ICCPROFILE, frame.colour.icc);
  set_blob(TIFFTAG_XMLPACKET, frame.xmp);
}

void TiffPageWriter::write(View rows, int first_row) {
  for (int y = 0; y < rows.shape.size.height; ++y) {
    prefetch_below(rows, y);
    store(with_extras(rows.rows(y, 1), first_row + y));
    file_.check(TIFFWriteScanline(file_.get(), stored_.data(), first_row + y, 0) > 0);
  }
  if (first_row + rows.shape.size.height == frame_.shape.size.height) {
    file_.check(TIFFWriteDirectory(file_.get()) != 0);
  }
}

void TiffPageWriter::set_samples() {
  const Format format = frame_.shape.format;
  const SampleType type = frame_.coding.type;
  file_.set(TIFFTAG_SAMPLESPERPIXEL, samples());
  file_.set(TIFFTAG_BITSPERSAMPLE, bits_);
  if (format.depth != Depth::f32 || type == SampleType::uint32) {
    file_.set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  } else {
    file_.set(TIFFTAG_SAMPLEFORMAT, holds_numbers(type) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP);
  }
  std::vector<std::uint16_t> meanings(samples() - format.colours(), EXTRASAMPLE_UNSPECIFIED);
  if (format.has_alpha()) {
    meanings.front() = EXTRASAMPLE_UNASSALPHA;
  }
  if (!meanings.empty()) {
    file_.set(TIFFTAG_EXTRASAMPLES, static_cast<int>(meanings.size()), meanings.data());
  }
  // Fax coding is made for white paper as 0.
  const bool white_is_zero =
      frame_.coding.dialect.white_is_zero || options_.compression == TiffCompression::group4;
  inverts_ = white_is_zero && samples() == 1 && format.depth != Depth::f32 && !frame_.is_indexed;
  if (frame_.is_indexed) {
    set_palette();
  } else if (format.colours() == 3) {
    file_.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  } else {
    file_.set(TIFFTAG_PHOTOMETRIC, inverts_ || (white_is_zero && holds_numbers(type))
                                       ? PHOTOMETRIC_MINISWHITE
                                       : PHOTOMETRIC_MINISBLACK);
  }
}

void TiffPageWriter::set_palette() {
  std::array<std::array<std::uint16_t, 256>, 3> maps{};
  for (std::size_t index = 0; index < frame_.coding.palette.size(); ++index) {
    for (int c = 0; c < 3; ++c) {
      maps[c][index] = 257 * frame_.coding.palette[index][c];
    }
  }
  file_.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
  file_.set(TIFFTAG_COLORMAP, maps[0].data(), maps[1].data(), maps[2].data());
}

bool TiffPageWriter::can_compress_with(int compression) const {
  switch (compression) {
  case COMPRESSION_CCITTRLE:
  case COMPRESSION_CCITTFAX3:
  case COMPRESSION_CCITTFAX4:
    return bits_ == 1 && samples() == 1;
  case COMPRESSION_JPEG:
    return bits_ == 8 && frame_.shape.format.depth == Depth::u8 && !frame_.is_indexed &&
           samples() <= 4;
  case COMPRESSION_NONE:
  case COMPRESSION_LZW:
  case COMPRESSION_PACKBITS:
  case COMPRESSION_ADOBE_DEFLATE:
  case COMPRESSION_LZMA:
  case COMPRESSION_ZSTD:
    return TIFFIsCODECConfigured(compression) != 0;
  default:
    return false;
  }
}

int TiffPageWriter::rows_per_strip(int compression) const {
  const auto [width, height] = frame_.shape.size;
  // A PDF can take a fax-coded page as it is, if that is in one piece.
  if (options_.pyramid_tile != 0 || compression == COMPRESSION_CCITTFAX4) {
    return height;
  }
  const std::size_t rows = (256 << 10) / (width * std::size_t{1} * samples() * bits_ / 8 + 1) + 1;
  // JPEG needs whole blocks in each strip.
  return static_cast<int>(compression == COMPRESSION_JPEG ? (rows + 15) / 16 * 16 : rows);
}

void TiffPageWriter::set_compression() {
  int compression = std::max(frame_.coding.dialect.compression, COMPRESSION_NONE);
  if (!can_compress_with(compression)) {
    if (options_.compression) {
      throw Error(compression == COMPRESSION_CCITTFAX4
                      ? "--compression group4 is for black and white; add --depth 1"
                      : "that --compression cannot hold these pixels; use deflate");
    }
    compression = COMPRESSION_ADOBE_DEFLATE;
  }
  if (compression == COMPRESSION_JPEG && frame_.coding.lossless) {
    compression = COMPRESSION_ADOBE_DEFLATE;
  }
  file_.set(TIFFTAG_COMPRESSION, compression);
  file_.set(TIFFTAG_ROWSPERSTRIP, rows_per_strip(compression));
  if (compression == COMPRESSION_JPEG) {
    set_jpeg();
  } else if (compression == COMPRESSION_ADOBE_DEFLATE) {
    file_.set(TIFFTAG_ZIPQUALITY, options_.effort.value_or(2));
  }
  constexpr std::array predicting = {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZMA,
                                     COMPRESSION_ZSTD};
  const bool own_is_none = compression == frame_.coding.dialect.compression &&
                           frame_.coding.dialect.predictor == PREDICTOR_NONE;
  if (std::ranges::count(predicting, compression) == 0 || bits_ % 8 != 0 || frame_.is_indexed ||
      own_is_none) {
    return;
  }
  // libtiff's float predictor is wrong in files that are not in the machine's byte order.
  if (frame_.shape.format.depth != Depth::f32 || holds_numbers(frame_.coding.type)) {
    file_.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  } else if (!TIFFIsByteSwapped(file_.get())) {
    file_.set(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
  }
}

void TiffPageWriter::set_jpeg() {
  file_.set(TIFFTAG_JPEGQUALITY, frame_.coding.quality);
  if (samples() == 3 && frame_.shape.format.channels == 3) {
    file_.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
    file_.set(TIFFTAG_YCBCRSUBSAMPLING, frame_.coding.chroma_step.width,
              frame_.coding.chroma_step.height);
    file_.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
}

void TiffPageWriter::set_blob(ttag_t tag, const Bytes& bytes) {
  if (!bytes.empty()) {
    file_.set(tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
  }
}

View TiffPageWriter::with_extras(View row, int y) {
  if (extras_.empty()) {
    return row;
  }
  const Format own = row.shape.format;
  const Shape wide{row.shape.size, {samples(), own.depth}};
  interleaved_.resize(wide.row_bytes());
  const MutableView all = view_of(interleaved_.data(), wide, 0);
  for (int c = 0; c < samples(); ++c) {
    const bool is_own = c < own.channels;
    copy_channel(is_own ? row : extras_[c - own.channels].view().rows(y, 1), is_own ? c : 0, all,
                 c);
  }
  return all;
}

/// libtiff changes the row that it is given, so this always makes a copy.
void TiffPageWriter::store(View row) {
  stored_.clear();
  if (frame_.coding.type != SampleType::plain) {
    append_floats_as(stored_, samples_of<float>(row, 0), frame_.coding.type);
  } else if (bits_ % 8 != 0) {
    append_packed(stored_, row, bits_, frame_.is_indexed ? 0 : frame_.coding.maximum);
  } else {
    append(stored_, samples_of(row, 0));
  }
  if (inverts_) {
    invert_bytes(stored_);
  }
}

} // namespace texel
