#pragma once

// What the JPEG reader and writer share.

#include "codec/backend.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

namespace texel {

/// Before the header is read, asks libjpeg to keep the markers that `read_jpeg_metadata` needs.
void save_jpeg_metadata(jpeg_decompress_struct& info);
void read_jpeg_metadata(jpeg_decompress_struct& info, Frame& frame);
/// The first comes before compression starts, and the second just after.
void set_jpeg_headers(jpeg_compress_struct& info, const Frame& frame);
void write_jpeg_metadata(jpeg_compress_struct& info, const Frame& frame);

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

/// A file whose header libjpeg has read. Where its own sources would pad a truncated file with
/// grey, this throws; but a file that lacks only its end marker is whole.
class JpegInput : jpeg_source_mgr {
public:
  explicit JpegInput(const Source& source);

  /// How far libjpeg has read, which is up to eight bytes further than it has decoded.
  std::uint64_t offset() const;
  /// To be called after the last row or block. Throws if some were made up.
  void check_complete();

  JpegState<jpeg_decompress_struct> info;

private:
  Source source_;
  SourceCursor cursor_;
  jpeg_progress_mgr progress_{};
  bool ran_out_ = false;
};

} // namespace texel
