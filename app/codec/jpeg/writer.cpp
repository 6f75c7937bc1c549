#include "codec/jpeg/coding.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/jpeg/parts.hpp"
#include "codec/jpeg/transcode.hpp"
#include "codec/samples.hpp"

#include <algorithm>

namespace texel {
namespace {

struct JpegOutput : jpeg_destination_mgr {
  JpegOutput() : jpeg_destination_mgr{} {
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

  Sink sink;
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

  void begin() override {
    // An index gives the length of the picture that it is in, so that is held until it is whole.
    output_.sink = has_indexed_pictures(frame) ? Sink::to_bytes(held_) : setup.sink;
    jpeg_create_compress(&info_);
    info_.dest = &output_;
  }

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

  void transcode(const Source& source) override {
    JpegInput& input = copied_.emplace(source);
    if (input.info.num_components == 4) { // The frame is sRGB, but the inks keep their profile.
      Frame stored;
      read_jpeg_metadata(input.info, stored);
      frame.colour = stored.colour;
    }
    blocks_ = turned_blocks(input, orientation_of(frame.placement.orientation()), info_);
    set_jpeg_scans(info_, frame.coding, setup.options);
    set_jpeg_headers(info_, frame);
    jpeg_write_coefficients(&info_, blocks_.data());
    write_jpeg_metadata(info_, frame);
  }

  void finish() override {
    jpeg_finish_compress(&info_);
    if (!held_.empty()) {
      insert_picture_index(held_, frame);
      setup.sink.write(held_);
    }
    write_jpeg_appendices(frame, setup.sink);
  }

private:
  void start(bool as_planes) {
    const auto [size, format] = frame.shape;
    info_.image_width = size.width;
    info_.image_height = size.height;
    info_.input_components = format.channels;
    info_.in_color_space = format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    set_jpeg_quantisation(info_, frame.coding, setup.options);
    set_jpeg_scans(info_, frame.coding, setup.options);
    set_jpeg_headers(info_, frame);
    info_.raw_data_in = as_planes;
    jpeg_start_compress(&info_, TRUE);
    write_jpeg_metadata(info_, frame);
  }

  Bytes held_;
  JpegOutput output_;
  std::optional<JpegInput> copied_;
  std::vector<jvirt_barray_ptr> blocks_;
  JpegState<jpeg_compress_struct> info_;
};

} // namespace

std::unique_ptr<Writer> create_jpeg(WriterSetup setup) {
  return std::make_unique<JpegWriter>(std::move(setup));
}

} // namespace texel
