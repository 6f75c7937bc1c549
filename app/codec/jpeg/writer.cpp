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
      start();
    }
    for (int y = 0; y < rows.shape.size.height; ++y) {
      prefetch_below(rows, y);
      auto* row = const_cast<JSAMPROW>(samples_of(rows, y).data());
      jpeg_write_scanlines(&info_, &row, 1);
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
  void start() {
    const auto [size, format] = frame.shape;
    info_.image_width = size.width;
    info_.image_height = size.height;
    info_.input_components = format.channels;
    info_.in_color_space = format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    set_jpeg_quantisation(info_, frame.coding, setup.options);
    set_jpeg_scans(info_, frame.coding, setup.options);
    set_jpeg_headers(info_, frame);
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
