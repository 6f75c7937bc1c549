#pragma once

#include "codec/jpeg/common.hpp"
#include "codec/jpeg/segments.hpp"

namespace texel {

/// What a JPEG that replaces this one takes over.
struct JpegCoding {
  struct Component {
    Size sampling;
    std::array<unsigned int, DCTSIZE2> steps{}; ///< Of its quantisation.
  };
  std::vector<Component> components;
  J_COLOR_SPACE colour_space = JCS_UNKNOWN;
  std::vector<jpeg_scan_info> scans; ///< If it is progressive.
  bool has_own_codes = false;        ///< Its Huffman tables were made for the picture.
  bool is_arithmetic = false;
  bool has_restarts = false;
  bool has_jfif = false;
  bool has_adobe_marker = false;
};

/// Fills in the quality, the chroma and `coding.jpeg`.
void adopt_jpeg_coding(const jpeg_decompress_struct& info, const JpegLayout& layout,
                       Coding& coding);

// These come after libjpeg's defaults.

/// Sets the quantisation tables and the sampling.
void set_jpeg_quantisation(jpeg_compress_struct& info, const Coding& coding,
                           const EncodeOptions& options);
/// Sets the scans and their entropy coding. `coding` must outlive the compression.
void set_jpeg_scans(jpeg_compress_struct& info, const Coding& coding, const EncodeOptions& options);

} // namespace texel
