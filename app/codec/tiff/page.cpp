#include "codec/tiff/page.hpp"

#include "codec/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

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

double value_of_half(std::uint16_t half) {
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return std::copysign(exponent == 31 ? HUGE_VAL : magnitude, (half & 0x8000) != 0 ? -1 : 1);
}

/// The samples that are colour, or 0 if it is left to libtiff.
int stored_colours(int photometric) {
  switch (photometric) {
  case PHOTOMETRIC_MINISWHITE:
  case PHOTOMETRIC_MINISBLACK:
  case PHOTOMETRIC_PALETTE:
    return 1;
  case PHOTOMETRIC_RGB:
    return 3;
  case PHOTOMETRIC_SEPARATED:
    return 4;
  default:
    return 0;
  }
}

} // namespace

TiffPage::TiffPage(TiffFile& file)
    : photometric_(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
      bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      sample_format_(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)),
      samples_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)) {
  shape_.size = checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                             file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  if (photometric_ == PHOTOMETRIC_YCBCR &&
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric_ = PHOTOMETRIC_RGB;
  }
  const int colours = stored_colours(photometric_);
  if (colours == 0) {
    needs_rgba_interface_ = true;
    if (std::array<char, 1024> why{}; !TIFFRGBAImageOK(file.get(), why.data())) {
      throw Error(fmt::format("unsupported TIFF: {}", why.data()));
    }
    return;
  }
  if (samples_ < colours || samples_ > 64) {
    throw Error(fmt::format("unsupported TIFF: {} samples per pixel", samples_));
  }

  std::uint16_t extra_count = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  const int first_extra = extra_count > 0 ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
  // Some writers, OpenCV among them, leave their alpha unspecified.
  const bool alpha =
      samples_ == colours + 1 || (samples_ > colours && first_extra != EXTRASAMPLE_UNSPECIFIED);
  premultiplied_ = alpha && first_extra == EXTRASAMPLE_ASSOCALPHA && colours != 4;
  const bool grey = colours == 1 && photometric_ != PHOTOMETRIC_PALETTE;
  shape_.format = {(grey ? 1 : 3) + (alpha ? 1 : 0), bits_ > 8 ? Depth::u16 : Depth::u8};
  if (bits_ > 16 || sample_format_ == SAMPLEFORMAT_IEEEFP || sample_format_ == SAMPLEFORMAT_INT) {
    shape_.format.depth = Depth::f32;
  }
  check_sample_type();
  if (photometric_ == PHOTOMETRIC_PALETTE) {
    read_palette(file);
  } else if (photometric_ == PHOTOMETRIC_SEPARATED) {
    cmyk_.emplace(file.blob(TIFFTAG_ICCPROFILE), shape_.format);
  }
}

void TiffPage::check_sample_type() const {
  const Depth depth = shape_.format.depth;
  bool known = (bits_ >= 1 && bits_ <= 16) || bits_ == 32;
  if (sample_format_ == SAMPLEFORMAT_IEEEFP) {
    known = bits_ == 16 || bits_ == 32 || bits_ == 64;
  } else if (sample_format_ == SAMPLEFORMAT_INT) {
    known = bits_ == 8 || bits_ == 16 || bits_ == 32;
  }
  if (!known || sample_format_ > SAMPLEFORMAT_VOID ||
      (photometric_ == PHOTOMETRIC_PALETTE && depth != Depth::u8) ||
      (photometric_ == PHOTOMETRIC_SEPARATED && (depth == Depth::f32 || samples_ > 5))) {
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
  for (int index = 0; index < entries; ++index) {
    for (int c = 0; c < 3; ++c) {
      // `unpack` scales indices like any other sample.
      palette_[rescaled(index, entries - 1, 255)][c] = maps[c][index] >> (wide ? 8 : 0);
    }
  }
}

double TiffPage::stored_float(const std::uint8_t* stored, std::size_t index) const {
  if (sample_format_ == SAMPLEFORMAT_IEEEFP) {
    if (bits_ == 16) {
      return value_of_half(stored_value<std::uint16_t>(stored, index));
    }
    return bits_ == 32 ? stored_value<float>(stored, index) : stored_value<double>(stored, index);
  }
  const double range = std::ldexp(1, bits_);
  const double value = bits_ == 32 ? stored_value<std::uint32_t>(stored, index)
                                   : stored_integer(stored, index, bits_);
  if (sample_format_ != SAMPLEFORMAT_INT) {
    return value / (range - 1);
  }
  return (value < range / 2 ? value : value - range) / (range / 2 - 1);
}

void TiffPage::unpack(const std::uint8_t* stored, std::size_t count, std::byte* target,
                      int step) const {
  with_sample_type(shape_.format.depth, [&]<typename Sample>(Sample) {
    constexpr bool is_float = std::is_floating_point_v<Sample>;
    const bool as_stored =
        bits_ == 8 * sizeof(Sample) && is_float == (sample_format_ == SAMPLEFORMAT_IEEEFP);
    if (as_stored && step == 1) {
      std::memcpy(target, stored, count * sizeof(Sample));
      return;
    }
    auto* samples = reinterpret_cast<Sample*>(target);
    for (std::size_t i = 0; i < count; ++i) {
      if (as_stored) {
        samples[i * step] = stored_value<Sample>(stored, i);
      } else if constexpr (is_float) {
        samples[i * step] = static_cast<float>(stored_float(stored, i));
      } else {
        samples[i * step] = rescaled(stored_integer(stored, i, bits_), (1U << bits_) - 1,
                                     std::numeric_limits<Sample>::max());
      }
    }
  });
}

void TiffPage::finish_row(std::byte* unpacked, MutableView row) const {
  const Format format = shape_.format;
  if (cmyk_) {
    cmyk_->convert(unpacked, row);
  } else if (photometric_ == PHOTOMETRIC_PALETTE) {
    const auto* stored = reinterpret_cast<const std::uint8_t*>(unpacked);
    const auto pixels = samples_of(row, 0);
    for (std::size_t x = 0; x < pixels.size(); x += format.channels, stored += samples_) {
      std::ranges::copy(palette_[stored[0]], &pixels[x]);
      if (format.has_alpha()) {
        pixels[x + 3] = stored[1];
      }
    }
  } else {
    copy_leading_channels(view_of(unpacked, {row.shape.size, {samples_, format.depth}}, 0), row);
  }
  if (photometric_ == PHOTOMETRIC_MINISWHITE) {
    with_sample_type(format.depth, [&]<typename Sample>(Sample) {
      const auto white = static_cast<Sample>(white_level(format.depth));
      const auto pixels = samples_of<Sample>(row, 0);
      for (std::size_t x = 0; x < pixels.size(); x += format.channels) {
        pixels[x] = white - pixels[x];
      }
    });
  }
  if (premultiplied_) {
    unpremultiply(row);
  }
}

} // namespace texel
