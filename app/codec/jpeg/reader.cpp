#include "codec/colour.hpp"
#include "codec/jpeg/coding.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/jpeg/parts.hpp"
#include "codec/jpeg/scan.hpp"
#include "codec/jpeg/transcode.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <utility>

namespace texel {
namespace {

class JpegReader final : public Reader {
public:
  explicit JpegReader(const Source& source) : source_(source), input_(source) {
    if (info_.out_color_space == JCS_UNKNOWN) {
      throw Error("a JPEG that is not grey, colour or CMYK is not supported");
    }
    frame.shape.format.channels = info_.num_components == 1 ? 1 : 3;
    frame.shape.size = checked_size(info_.image_width, info_.image_height);
    read_jpeg_metadata(info_, frame);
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

  std::optional<JpegScan> jpeg_scan() override { return scan_of(info_, source_, scan_offset_); }

  void read(MutableView rows, int first_row) override {
    if (info_.output_scanline == 0) {
      if (info_.out_color_space == JCS_CMYK) {
        to_rgb_ = std::make_unique<CmykConverter>(cmyk_profile_, frame.shape.format);
        inks_.resize(std::size_t{4} * info_.image_width);
      }
      jpeg_start_decompress(&info_);
    }
    while (std::cmp_less(info_.output_scanline, first_row)) { // Another decoder gave those.
      read_some_rows(rows.rows(0, 1));
    }
    const int count = rows.shape.size.height;
    for (int y = 0; y < count;) {
      y += to_rgb_ ? read_cmyk_row(rows.rows(y, 1)) : read_some_rows(rows.rows(y, count - y));
    }
    if (ends_frame(rows, first_row)) {
      input_.check_complete();
    }
  }

private:
  /// With no marker after it, only decoding tells, and it may overshoot by a few bytes.
  static std::size_t end_of_scan(const Source& source) {
    JpegReader again(source);
    Image row({{again.frame.shape.size.width, 1}, again.frame.shape.format});
    for (int y = 0; y < again.frame.shape.size.height; ++y) {
      again.read(row.view(), y);
    }
    constexpr std::uint64_t most_read_ahead = 16;
    const std::uint64_t offset = again.input_.offset();
    return offset < source.size() ? offset - most_read_ahead : offset;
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

  Source source_;
  JpegInput input_;
  jpeg_decompress_struct& info_ = input_.info;
  std::uint64_t scan_offset_ = input_.offset();
  Bytes cmyk_profile_;
  std::unique_ptr<CmykConverter> to_rgb_;
  Bytes inks_;
};

} // namespace

std::unique_ptr<Reader> open_jpeg(const Source& source, FileFormat /*format*/) {
  return std::make_unique<JpegReader>(source);
}

} // namespace texel
