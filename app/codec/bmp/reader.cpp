#include "codec/bmp/header.hpp"
#include "codec/bmp/mat.hpp"

namespace texel {
namespace {

class BmpReader final : public WholeFrameReader {
public:
  explicit BmpReader(const Source& source) : source_(source) {
    read_bmp_header(source, *this);
    memory_bytes = 2 * source.size() + 2 * frame.shape.bytes();
  }

private:
  void decode(MutableView pixels) override {
    if (decode_masked_bmp(*source_.map(), pixels)) {
      return;
    }
    const Source file =
        frame.is_indexed ? Source::from_bytes(with_indices_as_greys(*source_.map())) : source_;
    call_opencv([&] {
      const cv::Mat decoded = cv::imread(
          file.path(), pixels.shape.format.channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR);
      const cv::Mat target = mat_over(pixels);
      if (decoded.type() != target.type() || decoded.size() != target.size()) {
        throw_damaged("BMP", "OpenCV cannot decode its pixels");
      }
      copy_swapping_red_and_blue(decoded, target);
    });
  }

  Source source_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<BmpReader>(source);
}

} // namespace texel
