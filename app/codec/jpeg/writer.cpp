#include "codec/jpeg/common.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/samples.hpp"

#include <algorithm>

namespace texel {
namespace {

struct JpegOutput : jpeg_destination_mgr {
  explicit JpegOutput(const Sink& target) : jpeg_destination_mgr{}, sink(target) {
    init_destination = [](j_compress_ptr info) { of(info).flush(0); };
    empty_output_buffer = [](j_compress_ptr info) -> boolean {
      of(info).flush(of(info).buffer.size());
      return TRUE;
    };
    term_destination = [](j_compress_ptr info) {
      of(info).flush(of(info).buffer.size() - info->dest->free_in_buffer);
    };
  }

  static JpegOutput& of(j_compress_ptr info) { return *static_cast<JpegOutput*>(info->dest); }

  void flush(std::size_t count) {
    if (count > 0) {
      sink.write({buffer.data(), count});
    }
    next_output_byte = buffer.data();
    free_in_buffer = buffer.size();
  }

  const Sink& sink;
  Bytes buffer = Bytes(64 << 10);
};

/// Fills a band from `top` on, repeating the plane's last column and row as padding.
void fill_block_rows(View plane, int top, MutableView band) {
  for (int y = 0; y < band.shape.size.height; ++y) {
    const auto source = samples_of(plane, std::min(top + y, plane.shape.size.height - 1));
    const auto target = samples_of(band, y);
    std::fill(std::copy(source.begin(), source.end(), target.begin()), target.end(), source.back());
  }
}

class JpegWriter final : public Writer {
public:
  using Writer::Writer;

  void write(View rows, int first_row) override {
    if (first_row == 0) {
      start(false);
    }
    for (int y = 0; y < rows.shape.size.height; ++y) {
      auto* row = const_cast<JSAMPROW>(samples_of(rows, y).data());
      jpeg_write_scanlines(&info_, &row, 1);
    }
  }

  void write_planes(const std::array<View, 3>& planes) override {
    start(true);
    std::array<Size, 3> band_sizes;
    for (int c = 0; c < 3; ++c) {
      const jpeg_component_info& component = info_.comp_info[c];
      band_sizes[c] = {static_cast<int>(component.width_in_blocks) * DCTSIZE,
                       component.v_samp_factor * DCTSIZE};
    }
    BlockRows band(band_sizes);
    for (int index = 0; info_.next_scanline < info_.image_height; ++index) {
      for (int c = 0; c < 3; ++c) {
        fill_block_rows(planes[c], index * band_sizes[c].height, band.plane(c));
      }
      jpeg_write_raw_data(&info_, band.pointers(), band_sizes[0].height);
    }
  }

  void finish() override { jpeg_finish_compress(&info_); }

private:
  void start(bool as_planes) {
    const auto [size, format] = frame.shape;
    jpeg_create_compress(&info_);
    info_.dest = &output_;
    info_.image_width = size.width;
    info_.image_height = size.height;
    info_.input_components = format.channels;
    info_.in_color_space = format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    jpeg_set_quality(&info_, setup.options.quality, TRUE);
    const int luma_sampling = format.channels == 3 && setup.options.halves_chroma() ? 2 : 1;
    info_.comp_info[0].h_samp_factor = info_.comp_info[0].v_samp_factor = luma_sampling;
    info_.optimize_coding = jpeg_holds_coefficients(setup.options);
    info_.raw_data_in = as_planes;
    if (setup.options.progressive) {
      jpeg_simple_progression(&info_);
    }
    start_jpeg_with_metadata(info_, frame);
  }

  JpegOutput output_{setup.sink};
  JpegState<jpeg_compress_struct> info_;
};

} // namespace

std::unique_ptr<Writer> create_jpeg(WriterSetup setup) {
  return std::make_unique<JpegWriter>(std::move(setup));
}

} // namespace texel
