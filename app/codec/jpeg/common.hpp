#pragma once

// What the JPEG reader and writer share.

#include "codec/backend.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

namespace texel {

/// Before the header is read, asks libjpeg to keep the markers that `read_jpeg_metadata` needs.
void save_jpeg_metadata(jpeg_decompress_struct& info);
void read_jpeg_metadata(jpeg_decompress_struct& info, Frame& frame);
void start_jpeg_with_metadata(jpeg_compress_struct& info, const Frame& frame);

/// Makes libjpeg throw an Error, also for the warnings that mean it is making pixels up.
jpeg_error_mgr* throwing_jpeg_errors(jpeg_error_mgr& manager);

/// libjpeg's state for one file.
template <typename Info> struct JpegState : Info {
  JpegState() : Info{} { this->err = throwing_jpeg_errors(errors); }
  JpegState(const JpegState&) = delete;
  JpegState& operator=(const JpegState&) = delete;
  ~JpegState() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Info*>(this))); }

  jpeg_error_mgr errors{};
};

/// One row of blocks of each of three planes, padded to whole blocks as raw data must be.
class BlockRows {
public:
  explicit BlockRows(const std::array<Size, 3>& sizes);
  MutableView plane(int index) { return planes_.at(index).view(); }
  JSAMPIMAGE pointers() { return tops_.data(); }

private:
  std::array<Image, 3> planes_;
  std::array<std::vector<JSAMPROW>, 3> rows_;
  std::array<JSAMPARRAY, 3> tops_{};
};

} // namespace texel
