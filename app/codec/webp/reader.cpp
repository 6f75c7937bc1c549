#include "codec/backend.hpp"
#include "codec/metadata.hpp"
#include "codec/samples.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

namespace texel {
namespace {

class WebpReader final : public WholeFrameReader {
public:
  explicit WebpReader(const Source& source) : file_(source.map()) {
    // The RIFF header counts the bytes after its first eight.
    const ByteSpan riff = slice(*file_, 0, little_endian(*file_, 4, 4) + 8);
    data_ = {riff.data(), riff.size()};
    demuxer_.reset(WebPDemux(&data_));
    if (!demuxer_) {
      throw_damaged("WebP", "its chunks cannot be parsed");
    }
    const Size size = checked_size(feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT));
    animated_ = (feature(WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0;
    sequence = {feature(WEBP_FF_FRAME_COUNT), animated_ ? feature(WEBP_FF_LOOP_COUNT) : 0};
    frame.shape = {size, {survey_frames(size) ? 4 : 3}};
    frame.delay_ms = delays_.at(0);
    frame.colour.icc = copy_of(chunk("ICCP"));
    frame.xmp = copy_of(chunk("XMP "));
    if (const ByteSpan exif = chunk("EXIF"); !exif.empty()) {
      adopt_exif(frame, exif);
    }
    // Lossless decoding holds its own RGBA, and an animation two canvases more.
    memory_bytes = riff.size() + frame.shape.bytes() + size.pixels() * (animated_ ? 13 : 5);
  }

  void seek(int index) override {
    wanted_ = index;
    frame.delay_ms = delays_.at(index);
  }

private:
  int feature(WebPFormatFeature which) const {
    return static_cast<int>(WebPDemuxGetI(demuxer_.get(), which));
  }

  ByteSpan chunk(const char* name) const {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(demuxer_.get(), name, 1, &found);
    return {found.chunk.bytes, found.chunk.size};
  }

  /// Collects the delays and the coding, and returns whether anything transparent can show.
  bool survey_frames(Size canvas) {
    WebPIterator patch{};
    if (!WebPDemuxGetFrame(demuxer_.get(), 1, &patch)) {
      throw_damaged("WebP", "it has no frame");
    }
    bool shows_through = false;
    bool cleared = true;
    do {
      const bool hides_all = Size{patch.width, patch.height} == canvas && !patch.has_alpha;
      const bool replaces = patch.blend_method == WEBP_MUX_NO_BLEND;
      shows_through |= (cleared && !hides_all) || (patch.has_alpha && replaces);
      cleared = patch.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND;
      delays_.push_back(patch.duration);
      constexpr int lossless_coding = 2;
      WebPBitstreamFeatures coding{};
      WebPGetFeatures(patch.fragment.bytes, patch.fragment.size, &coding);
      frame.lossless |= coding.format == lossless_coding;
    } while (WebPDemuxNextFrame(&patch));
    return shows_through;
  }

  void decode(MutableView pixels) override {
    if (!(animated_ ? decode_animation(pixels) : decode_still(pixels))) {
      throw_damaged("WebP", "the pixel data is corrupt");
    }
  }

  bool decode_still(MutableView pixels) const {
    const auto into = pixels.shape.format.has_alpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    const std::size_t extent =
        (pixels.shape.size.height - 1) * pixels.stride + pixels.shape.row_bytes();
    return into(data_.bytes, data_.size, samples_of(pixels, 0).data(), extent,
                static_cast<int>(pixels.stride)) != nullptr;
  }

  bool decode_animation(MutableView pixels) {
    if (!animation_) {
      animation_.reset(WebPAnimDecoderNew(&data_, nullptr));
    }
    std::uint8_t* canvas = nullptr;
    for (int timestamp = 0; decoded_ <= wanted_; ++decoded_) {
      if (!WebPAnimDecoderGetNext(animation_.get(), &canvas, &timestamp)) {
        return false;
      }
    }
    const Shape rgba{pixels.shape.size, {4}};
    copy_leading_channels(view_of(canvas, rgba, rgba.row_bytes()), pixels);
    return true;
  }

  std::shared_ptr<const ByteSpan> file_;
  WebPData data_{};
  Owned<WebPDemuxer, WebPDemuxDelete> demuxer_;
  Owned<WebPAnimDecoder, WebPAnimDecoderDelete> animation_;
  bool animated_ = false;
  std::vector<int> delays_;
  int wanted_ = 0;
  int decoded_ = 0;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<WebpReader>(source);
}

} // namespace texel
