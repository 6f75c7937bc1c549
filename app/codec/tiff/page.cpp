#include "codec/tiff/page.hpp"

#include "codec/palette.hpp"
#include "codec/samples.hpp"

#include <Imath/half.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace texel {
namespace {

template <typename Value> Value stored_value(const std::uint8_t* stored, std::size_t index) {
  Value value{};
  std::memcpy(&value, stored + index * sizeof value, sizeof value);
  return value;
}

/// Samples of up to 16 bits. Those that are not whole bytes are packed from the high bit down.
std::uint32_t stored_integer(const std::uint8_t* stored, std::size_t index, int bits) {
  if (bits == 16) {
    return stored_value<std::uint16_t>(stored, index);
  }
  const std::size_t end = (index + 1) * bits;
  std::uint32_t window = 0;
  for (std::size_t byte = index * bits / 8; 8 * byte < end; ++byte) {
    window = window << 8 | stored[byte];
  }
  return window >> (7 - (end + 7) % 8) & ((1U << bits) - 1);
}

/// The samples that are colour, or 0 if it is left to libtiff.
int stored_colours(int photometric) {
  switch (photometric) {
  case PHOTOMETRIC_MINISWHITE:
  case PHOTOMETRIC_MINISBLACK:
  case PHOTOMETRIC_PALETTE:
  case PHOTOMETRIC_LOGL:
    return 1;
  case PHOTOMETRIC_RGB:
  case PHOTOMETRIC_CIELAB:
  case PHOTOMETRIC_ICCLAB:
  case PHOTOMETRIC_LOGLUV:
    return 3;
  case PHOTOMETRIC_SEPARATED:
    return 4;
  default:
    return 0;
  }
}

/// Undoes TIFF's scaling of L*, a* and b*. Plain CIELAB has signed a* and b*; ICC's are offset.
std::vector<float> lab_values(View row, bool is_signed) {
  std::vector<float> lab;
  with_sample_type(row.shape.format.depth, [&]<typename Sample>(Sample) {
    const auto white = static_cast<float>(white_level(row.shape.format.depth));
    const float half = (white + 1) / 2;
    const auto axis = [&](float value) {
      return (is_signed && value < half ? value : value - (is_signed ? 2 : 1) * half) * 128 / half;
    };
    const auto samples = samples_of<Sample>(row, 0);
    for (std::size_t x = 0; x < samples.size(); x += row.shape.format.channels) {
      lab.insert(lab.end(), {samples[x] * 100 / white, axis(samples[x + 1]), axis(samples[x + 2])});
    }
  });
  return lab;
}

/// LogLuv's XYZ is relative to a white of equal energy.
void xyz_to_linear_rgb(std::span<float> row) {
  for (std::size_t i = 0; i < row.size(); i += 3) {
    const auto [x, y, z] = std::array{row[i], row[i + 1], row[i + 2]};
    row[i] = 2.690F * x - 1.276F * y - 0.414F * z;
    row[i + 1] = -1.022F * x + 1.978F * y + 0.044F * z;
    row[i + 2] = 0.061F * x - 0.224F * y + 1.163F * z;
  }
}

} // namespace

TiffPage::TiffPage(TiffFile& file, const TagDirectory& tags)
    : photometric_(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
  frame_.shape.size = checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  Coding& coding = frame_.coding;
  coding.dialect.compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  coding.dialect.predictor = static_cast<int>(tags.number(TIFFTAG_PREDICTOR, PREDICTOR_NONE));
  coding.dialect.white_is_zero = photometric_ == PHOTOMETRIC_MINISWHITE;
  const bool is_jpeg = coding.dialect.compression == COMPRESSION_JPEG;
  if (is_jpeg) {
    const bool halves =
        photometric_ == PHOTOMETRIC_YCBCR && tags.number(TIFFTAG_YCBCRSUBSAMPLING, 2) > 1;
    coding.chroma_step = halves ? Size{2, 2} : Size{1, 1};
  }
  if (photometric_ == PHOTOMETRIC_YCBCR && is_jpeg &&
      file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric_ = PHOTOMETRIC_RGB;
  } else if (photometric_ == PHOTOMETRIC_LOGLUV || photometric_ == PHOTOMETRIC_LOGL) {
    file.set(TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    frame_.colour.gamma = 1;
    frame_.parts.push_back({"its LogLuv coding"});
  }
  bits_ = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  sample_format_ = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  samples_ = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  colours_ = stored_colours(photometric_);
  if (colours_ == 0) {
    needs_rgba_interface_ = true;
    if (std::array<char, 1024> why{}; !TIFFRGBAImageOK(file.get(), why.data())) {
      throw Error(fmt::format("unsupported TIFF: {}", why.data()));
    }
    return;
  }
  if (samples_ < colours_) {
    throw Error(fmt::format("unsupported TIFF: {} samples per pixel", samples_));
  }
  find_extra_samples(file, tags);
  find_sample_type();
  if (photometric_ == PHOTOMETRIC_PALETTE) {
    read_palette(file);
  } else if (photometric_ == PHOTOMETRIC_SEPARATED) {
    cmyk_.emplace(file.blob(TIFFTAG_ICCPROFILE), frame_.shape.format);
    frame_.parts.push_back({"its CMYK inks", FilePart::Kind::colour_model});
  } else if (is_lab()) {
    lab_.emplace(frame_.shape.format);
    frame_.parts.push_back({"its Lab colours", FilePart::Kind::colour_model});
  }
  if (!cmyk_ && !lab_) {
    frame_.colour.icc = copy_of(file.blob(TIFFTAG_ICCPROFILE));
  }
}

bool TiffPage::is_lab() const {
  return photometric_ == PHOTOMETRIC_CIELAB || photometric_ == PHOTOMETRIC_ICCLAB;
}

void TiffPage::find_extra_samples(const TiffFile& file, const TagDirectory& tags) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  // OpenCV writes alpha without the tag, for which libtiff then makes up "unspecified".
  const bool is_untagged_alpha =
      tags.find(TIFFTAG_EXTRASAMPLES) == nullptr && samples_ == colours_ + 1;
  for (int sample = colours_; sample < samples_; ++sample) {
    const int extra = sample - (samples_ - count);
    const int kind = extra >= 0 ? kinds[extra] : EXTRASAMPLE_UNSPECIFIED;
    if (alpha_ < 0 && (kind != EXTRASAMPLE_UNSPECIFIED || is_untagged_alpha)) {
      alpha_ = sample;
      premultiplied_ = kind == EXTRASAMPLE_ASSOCALPHA && !is_lab();
    } else {
      extra_samples_.push_back(sample);
    }
  }
  frame_.extras.resize(extra_samples_.size());
  const bool is_grey = colours_ == 1 && photometric_ != PHOTOMETRIC_PALETTE;
  frame_.shape.format.channels = (is_grey ? 1 : 3) + (alpha_ >= 0 ? 1 : 0);
}

void TiffPage::find_sample_type() {
  Depth& depth = frame_.shape.format.depth;
  SampleType& type = frame_.coding.type;
  bool known = bits_ >= 1 && (bits_ <= 16 || bits_ == 32);
  depth = Depth::f32;
  if (sample_format_ == SAMPLEFORMAT_IEEEFP) {
    known = bits_ == 16 || bits_ == 32 || bits_ == 64;
    type = bits_ == 16 ? SampleType::half : SampleType::plain;
    if (bits_ == 64) {
      frame_.parts.push_back({"the precision of 64-bit floats"});
    }
  } else if (sample_format_ == SAMPLEFORMAT_INT) {
    known = bits_ == 8 || bits_ == 16 || bits_ == 32;
    type = std::array{SampleType::int8, SampleType::int16, SampleType::int32}.at(
        std::min(bits_ / 16, 2));
  } else if (bits_ > 16) {
    type = SampleType::uint32;
  } else {
    depth = bits_ > 8 ? Depth::u16 : Depth::u8;
    frame_.coding.maximum = bits_ % 8 != 0 && photometric_ != PHOTOMETRIC_PALETTE && colours_ != 4
                                ? (1U << bits_) - 1
                                : 0;
  }
  if (!known || sample_format_ > SAMPLEFORMAT_VOID ||
      (photometric_ == PHOTOMETRIC_PALETTE && depth != Depth::u8) ||
      ((photometric_ == PHOTOMETRIC_SEPARATED || is_lab()) && depth == Depth::f32)) {
    throw Error(fmt::format("unsupported TIFF: {} samples of {} bits in format {}, photometric {}",
                            samples_, bits_, sample_format_, photometric_));
  }
}

void TiffPage::read_palette(const TiffFile& file) {
  std::array<const std::uint16_t*, 3> maps{};
  if (TIFFGetField(file.get(), TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) == 0) {
    throw_damaged("TIFF", "its palette is missing");
  }
  const int entries = 1 << bits_;
  // Old writers stored 8-bit values in the 16-bit entries.
  const bool wide = std::ranges::any_of(
      maps, [&](const std::uint16_t* map) { return *std::max_element(map, map + entries) > 255; });
  palette_.resize(entries, {0, 0, 0, 255});
  for (int index = 0; index < entries; ++index) {
    for (int c = 0; c < 3; ++c) {
      palette_[index][c] = maps[c][index] >> (wide ? 8 : 0);
    }
  }
  if (samples_ == 1) {
    frame_.coding.palette = palette_;
    frame_.coding.index_bits = bits_;
    frame_.is_indexed = true;
    frame_.shape.format = {1};
    return;
  }
  // Beside other samples, `unpack` scales indices as it does those.
  const Palette unscaled = std::exchange(palette_, Palette(256));
  for (int index = 0; index < entries; ++index) {
    palette_[rescaled(index, entries - 1, 255)] = unscaled[index];
  }
  frame_.parts.push_back({"its palette"});
}

double TiffPage::stored_float(const std::uint8_t* stored, std::size_t index) const {
  switch (frame_.coding.type) {
  case SampleType::half:
    return imath_half_to_float(stored_value<std::uint16_t>(stored, index));
  case SampleType::int8:
    return stored_value<std::int8_t>(stored, index);
  case SampleType::int16:
    return stored_value<std::int16_t>(stored, index);
  case SampleType::int32:
    return stored_value<std::int32_t>(stored, index);
  case SampleType::uint32:
    return stored_value<std::uint32_t>(stored, index);
  default:
    return bits_ == 32 ? stored_value<float>(stored, index) : stored_value<double>(stored, index);
  }
}

bool TiffPage::unpack(const std::uint8_t* stored, std::size_t count, std::byte* target,
                      int step) const {
  bool has_rounded = false;
  with_sample_type(frame_.shape.format.depth, [&]<typename Sample>(Sample) {
    constexpr bool is_float = std::is_floating_point_v<Sample>;
    const bool as_stored =
        bits_ == 8 * sizeof(Sample) && is_float == (sample_format_ == SAMPLEFORMAT_IEEEFP);
    if (as_stored && step == 1) {
      std::memcpy(target, stored, count * sizeof(Sample));
      return;
    }
    auto* samples = reinterpret_cast<Sample*>(target);
    const double unit = unit_of(frame_.coding.type);
    for (std::size_t i = 0; i < count; ++i) {
      if (as_stored) {
        samples[i * step] = stored_value<Sample>(stored, i);
      } else if constexpr (is_float) {
        const double value = stored_float(stored, i);
        has_rounded |= static_cast<float>(value) != value;
        samples[i * step] = static_cast<float>(value / unit);
      } else {
        const std::uint32_t value = stored_integer(stored, i, bits_);
        samples[i * step] = frame_.is_indexed ? value
                                              : rescaled(value, (1U << bits_) - 1,
                                                         std::numeric_limits<Sample>::max());
      }
    }
  });
  return has_rounded;
}

/// `stored` starts with the colours, and then any alpha.
void TiffPage::convert_colours(MutableView stored, MutableView row) const {
  if (lab_) {
    lab_->convert(lab_values(stored, photometric_ == PHOTOMETRIC_CIELAB).data(), row);
  } else if (cmyk_ || (photometric_ == PHOTOMETRIC_PALETTE && !frame_.is_indexed)) {
    Image own(
        {row.shape.size, {cmyk_ ? row.shape.format.channels + 1 : 1, row.shape.format.depth}});
    copy_leading_channels(stored, own.view());
    if (cmyk_ && premultiplied_) {
      unpremultiply(own.view());
    }
    cmyk_ ? cmyk_->convert(own.view().data, row) : expand_indices(own.view(), palette_, row);
  } else {
    copy_leading_channels(stored, row);
  }
}

void TiffPage::finish_row(std::byte* unpacked, MutableView row) const {
  const Format format = row.shape.format;
  const MutableView stored = view_of(unpacked, {row.shape.size, {samples_, format.depth}}, 0);
  if (alpha_ > colours_) {
    copy_channel(stored, alpha_, stored, colours_);
  }
  convert_colours(stored, row);
  if (alpha_ >= 0 && (lab_ || photometric_ == PHOTOMETRIC_PALETTE)) {
    copy_channel(stored, colours_, row, 3);
  }
  if (photometric_ == PHOTOMETRIC_LOGLUV) {
    xyz_to_linear_rgb(samples_of<float>(row, 0));
  }
  if (photometric_ == PHOTOMETRIC_MINISWHITE && !holds_numbers(frame_.coding.type)) {
    with_sample_type(format.depth, [&]<typename Sample>(Sample) {
      const auto white = static_cast<Sample>(white_level(format.depth));
      const auto pixels = samples_of<Sample>(row, 0);
      for (std::size_t x = 0; x < pixels.size(); x += format.channels) {
        pixels[x] = white - pixels[x];
      }
    });
  }
  if (premultiplied_ && !cmyk_) {
    unpremultiply(row);
  }
}

void TiffPage::copy_extra(std::byte* unpacked, std::size_t extra, MutableView row) const {
  copy_channel(view_of(unpacked, {row.shape.size, {samples_, row.shape.format.depth}}, 0),
               extra_samples_.at(extra), row, 0);
}

} // namespace texel
