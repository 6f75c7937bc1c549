#include "codec/opencv/headers.hpp"
#include "codec/opencv/mat.hpp"

#include <climits>

namespace texel {
namespace {

void premultiply_for_exr(cv::Mat& bgra) {
  for (cv::Vec4f& pixel : cv::Mat_<cv::Vec4f>(bgra)) {
    for (int c = 0; c < 3; ++c) {
      pixel[c] *= pixel[3];
    }
  }
}

class OpencvWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    if (setup.format == FileFormat::bmp && frame.shape.bytes() > INT_MAX - (1 << 23)) {
      throw Error("BMP is written with at most 2 GB of pixels; use another --format");
    }
  }

private:
  void encode(View pixels) override {
    const bool has_alpha = pixels.shape.format.has_alpha();
    Bytes file;
    call_opencv([&] {
      const cv::Mat source = mat_over(pixels);
      cv::Mat bgr(source.size(), source.type());
      copy_swapping_red_and_blue(source, bgr);
      if (setup.format == FileFormat::exr && has_alpha) {
        premultiply_for_exr(bgr);
      }
      if (!cv::imencode(fmt::format(".{}", extension_of(setup.format)), bgr, file)) {
        throw Error("OpenCV cannot encode the image");
      }
    });
    if (setup.format == FileFormat::bmp && has_alpha) {
      declare_bmp_alpha(file);
    }
    setup.sink.write(file);
  }
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<OpencvWriter>(std::move(setup));
}

} // namespace texel
