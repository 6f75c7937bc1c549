#include "codec/colour.hpp"
#include "codec/jpeg/coding.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/jpeg/parts.hpp"
#include "codec/jpeg/transcode.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel {
namespace {

/// The side of a block once decoded: 8 at full size.
int decoded_block_side(const jpeg_component_info& component) {
#if JPEG_LIB_VERSION >= 70
  return component.DCT_h_scaled_size;
#else
  return component.DCT_scaled_size;
#endif
}

void halve_row(const std::uint8_t* __restrict upper, const std::uint8_t* __restrict lower,
               std::uint8_t* __restrict target, std::size_t count) {
  for (std::size_t x = 0; x < count; ++x) {
    const auto sum = static_cast<std::uint16_t>(upper[2 * x] + upper[2 * x + 1] + lower[2 * x] +
                                                lower[2 * x + 1]);
    // Ties go to the even value, or the colours would drift.
    target[x] = static_cast<std::uint8_t>((sum + 1 + (sum >> 2 & 1)) >> 2);
  }
}

/// Averages each 2x2 of an 8-bit plane. An odd last column or row counts twice.
void halve_plane(View source, MutableView target) {
  for (int y = 0; y < target.shape.size.height; ++y) {
    const auto upper = samples_of(source, 2 * y);
    const auto lower = samples_of(source, std::min(2 * y + 1, source.shape.size.height - 1));
    const auto row = samples_of(target, y);
    const std::size_t pairs = std::min(row.size(), upper.size() / 2);
    halve_row(upper.data(), lower.data(), row.data(), pairs);
    if (pairs < row.size()) {
      row[pairs] = (upper.back() + lower.back() + 1) / 2;
    }
  }
}

class JpegReader final : public Reader {
public:
  explicit JpegReader(const Source& source) : source_(source), input_(source) {
    if (info_.out_color_space == JCS_UNKNOWN) {
      throw Error("a JPEG that is not grey, colour or CMYK is not supported");
    }
    frame.shape.format.channels = info_.num_components == 1 ? 1 : 3;
    set_reduction(1);
    read_jpeg_metadata(info_, frame);
    frame.detail = estimate_detail(source.size());
    const jpeg_component_info& chroma = info_.comp_info[std::min(1, info_.num_components - 1)];
    // libjpeg spares chroma a halving only where it can do so along both axes.
    const auto [finer, coarser] = std::minmax({info_.max_h_samp_factor / chroma.h_samp_factor,
                                               info_.max_v_samp_factor / chroma.v_samp_factor});
    frame.reduced_chroma_step = coarser / finer;
    if (info_.out_color_space == JCS_CMYK) {
      cmyk_profile_.swap(frame.colour.icc);
      frame.parts.push_back({"its CMYK inks", FilePart::Kind::colour_model});
    }

    memory_bytes = (std::size_t{1} << 20) + 48 * frame.shape.row_bytes();
    if (jpeg_has_multiple_scans(&info_)) {
      for (const auto& component : std::span(info_.comp_info, info_.num_components)) {
        memory_bytes += sizeof(JBLOCK) * component.width_in_blocks * component.height_in_blocks;
      }
    }
  }

  void survey() override {
    const auto file = source_.map();
    JpegLayout layout = walk_jpeg(*file);
    if (!layout.is_closed && !jpeg_has_multiple_scans(&info_)) {
      layout.end = std::min(layout.end, end_of_scan(source_));
    }
    adopt_jpeg_coding(info_, layout, frame.coding);
    adopt_jpeg_parts(*file, layout, frame);
  }

  bool can_transcode(int orientation) const override {
    return blocks_allow(info_, orientation_of(orientation));
  }

  int reduce(int most) override {
    int factor = 8;
    while (factor > std::max(most, 1)) {
      factor /= 2;
    }
    set_reduction(factor);
    return factor;
  }

  void read(MutableView rows, int first_row) override {
    if (first_row == 0) {
      if (info_.out_color_space == JCS_CMYK) {
        to_rgb_ = std::make_unique<CmykConverter>(cmyk_profile_, frame.shape.format);
        inks_.resize(std::size_t{4} * info_.output_width);
      }
      jpeg_start_decompress(&info_);
    }
    const int count = rows.shape.size.height;
    for (int y = 0; y < count;) {
      y += to_rgb_ ? read_cmyk_row(rows.rows(y, 1)) : read_some_rows(rows.rows(y, count - y));
    }
    if (ends_frame(rows, first_row)) {
      input_.check_complete();
    }
  }

  bool has_planes() const override {
    const jpeg_component_info& luma = info_.comp_info[0];
    return info_.jpeg_color_space == JCS_YCbCr && luma.h_samp_factor == info_.max_h_samp_factor &&
           luma.v_samp_factor == info_.max_v_samp_factor;
  }

  std::array<Plane, 3> read_planes(bool finer_chroma, const ImageAllocator& allocate) override {
    info_.raw_data_out = TRUE;
    jpeg_start_decompress(&info_);
    const int luma_side = decoded_block_side(info_.comp_info[0]);
    std::array<Plane, 3> planes;
    std::array<Size, 3> band_sizes;
    std::array<int, 3> shrinks{};
    for (int c = 0; c < 3; ++c) {
      const jpeg_component_info& component = info_.comp_info[c];
      const int side = decoded_block_side(component);
      // When reducing, libjpeg spares subsampled chroma one halving.
      shrinks[c] = side > luma_side && !finer_chroma ? 2 : 1;
      planes[c] = allocate_plane(component, side / shrinks[c], allocate);
      band_sizes[c] = {static_cast<int>(component.width_in_blocks) * side,
                       component.v_samp_factor * side};
    }
    BlockRows band(band_sizes);
    for (int index = 0; info_.output_scanline < info_.output_height; ++index) {
      jpeg_read_raw_data(&info_, band.pointers(), band_sizes[0].height);
      for (int c = 0; c < 3; ++c) {
        store_band(band.plane(c), index, shrinks[c], planes[c].samples.view());
      }
    }
    input_.check_complete();
    return planes;
  }

private:
  /// With no marker after it, only decoding tells, and it may overshoot by a few bytes.
  static std::size_t end_of_scan(const Source& source) {
    JpegReader again(source);
    again.reduce(8);
    Image row({{again.frame.shape.size.width, 1}, again.frame.shape.format});
    for (int y = 0; y < again.frame.shape.size.height; ++y) {
      again.read(row.view(), y);
    }
    constexpr std::uint64_t most_read_ahead = 16;
    const std::uint64_t offset = again.input_.offset();
    return offset < source.size() ? offset - most_read_ahead : offset;
  }

  double estimate_detail(std::uint64_t file_bytes) const {
    constexpr double steps_at_quality_85 = 1109;
    constexpr double size_exponent = 0.6; // How files shrink as their quantisation steps grow.
    const JQUANT_TBL* luma = info_.quant_tbl_ptrs[info_.comp_info[0].quant_tbl_no % NUM_QUANT_TBLS];
    const double steps =
        luma != nullptr ? std::accumulate(luma->quantval, luma->quantval + DCTSIZE2, 0.0) : 0;
    const std::uint64_t header_bytes = input_.offset();
    return 8.0 * (file_bytes - header_bytes) / frame.shape.size.pixels() *
           std::pow(steps / steps_at_quality_85, size_exponent);
  }

  void set_reduction(int factor) {
    info_.scale_num = 1;
    info_.scale_denom = factor;
    jpeg_calc_output_dimensions(&info_);
    frame.shape.size = checked_size(info_.output_width, info_.output_height);
  }

  int read_some_rows(MutableView rows) {
    std::array<JSAMPROW, 16> pointers{};
    const int count = std::min<int>(pointers.size(), rows.shape.size.height);
    for (int y = 0; y < count; ++y) {
      pointers[y] = samples_of(rows, y).data();
    }
    return static_cast<int>(jpeg_read_scanlines(&info_, pointers.data(), count));
  }

  int read_cmyk_row(MutableView row) {
    JSAMPROW pointer = inks_.data();
    jpeg_read_scanlines(&info_, &pointer, 1);
    if (info_.saw_Adobe_marker) { // Adobe stores 255 for no ink.
      invert_bytes(inks_);
    }
    to_rgb_->convert(inks_.data(), row);
    return 1;
  }

  Plane allocate_plane(const jpeg_component_info& component, int block_side,
                       const ImageAllocator& allocate) const {
    const int across = component.h_samp_factor * block_side;
    const int down = component.v_samp_factor * block_side;
    const int unit_width = info_.max_h_samp_factor * DCTSIZE;
    const int unit_height = info_.max_v_samp_factor * DCTSIZE;
    const Size size{(static_cast<int>(info_.image_width) * across + unit_width - 1) / unit_width,
                    (static_cast<int>(info_.image_height) * down + unit_height - 1) / unit_height};
    return {allocate({size, {1}}), static_cast<double>(across) / unit_width,
            static_cast<double>(down) / unit_height};
  }

  static void store_band(View band, int index, int shrink, MutableView plane) {
    const int height = band.shape.size.height / shrink;
    const int top = index * height;
    const MutableView target = plane.rows(top, std::min(height, plane.shape.size.height - top));
    if (shrink == 2) {
      halve_plane(band, target);
    } else {
      copy_pixels(band.region({0, 0, target.shape.size.width, target.shape.size.height}), target);
    }
  }

  Source source_;
  JpegInput input_;
  jpeg_decompress_struct& info_ = input_.info;
  Bytes cmyk_profile_;
  std::unique_ptr<CmykConverter> to_rgb_;
  Bytes inks_;
};

} // namespace

std::unique_ptr<Reader> open_jpeg(const Source& source, FileFormat /*format*/) {
  return std::make_unique<JpegReader>(source);
}

} // namespace texel
