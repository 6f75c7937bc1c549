#include "codec/bmp/header.hpp"
#include "codec/bmp/mat.hpp"
#include "codec/samples.hpp"

#include <climits>

namespace texel {
namespace {

class BmpWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    if (frame.shape.bytes() > INT_MAX - (1 << 23)) {
      throw Error("BMP is written with at most 2 GB of pixels; use another --format");
    }
  }

private:
  void encode(View pixels) override {
    // OpenCV writes only whole bytes, so it is given packed rows as narrower grey ones.
    Bytes packed;
    if (const int bits = bmp_bits_of(frame); bits < 8) {
      const int height = pixels.shape.size.height;
      for (int y = 0; y < height; ++y) {
        append_packed(packed, pixels.rows(y, 1), bits, frame.is_indexed ? 0 : 1);
      }
      pixels = view_of(packed.data(), {{static_cast<int>(packed.size() / height), height}, {1}},
                       packed.size() / height);
    }
    Bytes file;
    call_opencv([&] {
      const cv::Mat source = mat_over(pixels);
      cv::Mat bgr(source.size(), source.type());
      copy_swapping_red_and_blue(source, bgr);
      if (!cv::imencode(".bmp", bgr, file)) {
        throw Error("OpenCV cannot encode the image");
      }
    });
    setup.sink.write(with_bmp_header(file, frame));
  }
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<BmpWriter>(std::move(setup));
}

} // namespace texel
