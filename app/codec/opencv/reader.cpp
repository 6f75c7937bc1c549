#include "codec/opencv/headers.hpp"
#include "codec/opencv/mat.hpp"
#include "codec/samples.hpp"

namespace texel {
namespace {

OpencvHeader read_opencv_header(ByteSpan file, FileFormat format) {
  return format == FileFormat::bmp ? read_bmp_header(file) : read_exr_header(file);
}

class OpencvReader final : public WholeFrameReader {
public:
  OpencvReader(const Source& source, FileFormat format)
      : source_(source), format_(format), header_(read_opencv_header(*source.map(), format)) {
    frame.shape = header_.shape;
    frame.colour.icc = header_.icc;
    is_truncated = header_.is_truncated;
    memory_bytes = source.size() + 2 * frame.shape.bytes();
  }

private:
  void decode(MutableView pixels) override {
    if (format_ == FileFormat::bmp && decode_masked_bmp(*source_.map(), pixels)) {
      return;
    }
    const Format format = pixels.shape.format;
    call_opencv([&] {
      int flags =
          cv::IMREAD_ANYDEPTH | (format.channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR);
      flags = format.has_alpha() ? cv::IMREAD_UNCHANGED : flags;
      // By name, since from memory it would copy an OpenEXR to a temporary file.
      const cv::Mat decoded = cv::imread(source_.path(), flags);
      const cv::Mat target = mat_over(pixels);
      if (decoded.type() != target.type() || decoded.size() != target.size()) {
        throw_damaged(traits_of(format_).title, "OpenCV cannot decode its pixels");
      }
      copy_swapping_red_and_blue(decoded, target);
    });
    if (header_.premultiplied) {
      unpremultiply(pixels);
    }
  }

  Source source_;
  FileFormat format_;
  OpencvHeader header_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat format) {
  return std::make_unique<OpencvReader>(source, format);
}

} // namespace texel
