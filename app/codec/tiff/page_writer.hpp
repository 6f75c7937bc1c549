#pragma once

#include "codec/tiff/file.hpp"

namespace texel {

int bits_per_sample(const Frame& frame);
/// libtiff's, in the byte order of the frame's EXIF, which its maker note needs.
std::string tiff_mode_for(const Frame& frame);

/// Codes one frame into a file's next page. All that it is given must outlive it.
class TiffPageWriter {
public:
  TiffPageWriter(TiffFile& file, const Frame& frame, const EncodeOptions& options,
                 std::span<const Image> extras = {});

  /// The last row ends the page.
  void write(View rows, int first_row);

private:
  int samples() const { return frame_.shape.format.channels + static_cast<int>(extras_.size()); }
  void set_samples();
  void set_palette();
  bool can_compress_with(int compression) const;
  int rows_per_strip(int compression) const;
  void set_compression();
  void set_jpeg();
  void set_blob(ttag_t tag, const Bytes& bytes);
  View with_extras(View row, int y);
  void store(View row);

  TiffFile& file_;
  const Frame& frame_;
  const EncodeOptions& options_;
  std::span<const Image> extras_;
  int bits_;
  bool inverts_ = false;
  Bytes interleaved_;
  Bytes stored_;
};

} // namespace texel
