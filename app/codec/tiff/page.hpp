#pragma once

#include "codec/colour.hpp"
#include "codec/tiff/file.hpp"

namespace texel {

/// How the current page stores its samples, and how they become texel's pixels.
class TiffPage {
public:
  explicit TiffPage(TiffFile& file);

  Shape shape() const { return shape_; }
  /// YCbCr, Lab and LogLuv, which libtiff's own 8-bit conversion reads.
  bool needs_rgba_interface() const { return needs_rgba_interface_; }
  /// The stored samples of one pixel, in all planes.
  int samples() const { return samples_; }
  std::size_t unpacked_pixel_bytes() const { return samples_ * sample_bytes(shape_.format.depth); }

  /// Widens `count` stored samples to the result's depth, and puts them `step` samples apart.
  void unpack(const std::uint8_t* stored, std::size_t count, std::byte* target, int step) const;
  /// Makes a row of pixels from a row of unpacked samples.
  void finish_row(std::byte* unpacked, MutableView row) const;

private:
  void check_sample_type() const;
  void read_palette(const TiffFile& file);
  double stored_float(const std::uint8_t* stored, std::size_t index) const;

  Shape shape_;
  int photometric_;
  int bits_;
  int sample_format_;
  int samples_;
  bool premultiplied_ = false;
  bool needs_rgba_interface_ = false;
  std::array<std::array<std::uint8_t, 3>, 256> palette_{};
  std::optional<CmykConverter> cmyk_;
};

} // namespace texel
