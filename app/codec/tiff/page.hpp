#pragma once

#include "codec/colour.hpp"
#include "codec/tags.hpp"
#include "codec/tiff/file.hpp"

namespace texel {

/// How the current page stores its samples, and how they become texel's pixels.
class TiffPage {
public:
  TiffPage(TiffFile& file, const TagDirectory& tags);

  /// Its shape, coding and extra channels, and the parts that decoding loses.
  const Frame& frame() const { return frame_; }
  /// YCbCr, which libtiff's own 8-bit conversion reads.
  bool needs_rgba_interface() const { return needs_rgba_interface_; }
  /// The stored samples of one pixel, in all planes.
  int samples() const { return samples_; }
  std::size_t unpacked_pixel_bytes() const {
    return samples_ * sample_bytes(frame_.shape.format.depth);
  }

  /// Widens `count` stored samples to the result's depth, and puts them `step` samples apart.
  /// Returns whether that rounded an integer.
  bool unpack(const std::uint8_t* stored, std::size_t count, std::byte* target, int step) const;
  /// Makes a row of pixels from a row of unpacked samples, which it may change.
  void finish_row(std::byte* unpacked, MutableView row) const;
  /// Copies one extra channel's samples out of such a row, before that.
  void copy_extra(std::byte* unpacked, std::size_t extra, MutableView row) const;

private:
  void find_extra_samples(const TiffFile& file, const TagDirectory& tags);
  void find_sample_type();
  void read_palette(const TiffFile& file);
  double stored_float(const std::uint8_t* stored, std::size_t index) const;
  void convert_colours(MutableView stored, MutableView row) const;
  bool is_lab() const;

  Frame frame_;
  int photometric_;
  int bits_ = 0;
  int sample_format_ = 0;
  int samples_ = 0;
  int colours_ = 0; ///< As stored.
  int alpha_ = -1;  ///< Which sample it is.
  std::vector<int> extra_samples_;
  bool premultiplied_ = false;
  bool needs_rgba_interface_ = false;
  Palette palette_;
  std::optional<CmykConverter> cmyk_;
  std::optional<LabConverter> lab_;
};

} // namespace texel
