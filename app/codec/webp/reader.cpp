#include "codec/backend.hpp"
#include "codec/exif.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"
#include "platform/text.hpp"

#include <algorithm>

#include <webp/decode.h>
#include <webp/demux.h>

namespace texel {
namespace {

class WebpReader final : public WholeFrameReader {
public:
  explicit WebpReader(const Source& source) : file_(source.map()) {
    // The RIFF header counts the bytes after its first eight.
    const std::uint64_t length = little_endian(*file_, 4, 4) + 8;
    const ByteSpan riff = file_->first(std::min<std::uint64_t>(length, file_->size()));
    data_ = {riff.data(), riff.size()};
    WebPDemuxState state{};
    demuxer_.reset(WebPDemuxPartial(&data_, &state));
    const bool is_cut = riff.size() < length;
    if (!demuxer_ || (state != WEBP_DEMUX_DONE && (!is_cut || !has_whole_still()))) {
      is_cut ? throw_truncated() : throw_damaged("WebP", "its chunks cannot be parsed");
    }
    if (is_cut) {
      frame.parts.push_back({"metadata that is cut short", FilePart::Kind::damaged});
    }
    note_unknown_chunks(riff);
    note_trailing_data(source, length, frame);
    const Size size = checked_size(feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT));
    animated_ = (feature(WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0;
    sequence = {feature(WEBP_FF_FRAME_COUNT), animated_ ? feature(WEBP_FF_LOOP_COUNT) : 0};
    frame.shape = {size, {survey_frames(size) ? 4 : 3}};
    frame.delay_ms = animated_ ? delays_.at(0) : 0;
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

  bool can_transcode(int orientation) const override { return orientation == 1; }

private:
  bool has_whole_still() const {
    WebPIterator still{};
    return (feature(WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) == 0 &&
           WebPDemuxGetFrame(demuxer_.get(), 1, &still) && still.complete;
  }

  /// libwebp finds a chunk only by its name.
  void note_unknown_chunks(ByteSpan riff) {
    constexpr std::array<std::string_view, 9> known = {"VP8 ", "VP8L", "VP8X", "ALPH", "ANIM",
                                                       "ANMF", "ICCP", "EXIF", "XMP "};
    for (std::size_t at = 12, length = 0; at + 8 <= riff.size(); at += 8 + length + length % 2) {
      length = little_endian(riff, at + 4, 4);
      const std::string_view type = text_of(riff.subspan(at, 4));
      if (std::ranges::count(known, type) == 0 && length <= riff.size() - at - 8) {
        const auto survives =
            type == "C2PA" ? std::nullopt : std::optional(survival_of_unknown(length));
        frame.parts.push_back(part_with("a " + printable(type) + " chunk", FilePart::Kind::metadata,
                                        survives, code_of(type), riff.subspan(at + 8, length)));
      }
    }
  }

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
      delays_.push_back(played_delay(patch.duration));
      constexpr int lossless_coding = 2;
      WebPBitstreamFeatures coding{};
      WebPGetFeatures(patch.fragment.bytes, patch.fragment.size, &coding);
      frame.coding.lossless |= coding.format == lossless_coding;
      first_ = patch.frame_num == 1 ? patch.fragment : first_;
    } while (WebPDemuxNextFrame(&patch));
    frame.coding.lossy_bytes = frame.coding.lossless ? 0 : first_.size;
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
    return into(first_.bytes, first_.size, samples_of(pixels, 0).data(), extent,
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
  WebPData first_{}; ///< The pixel data of the first frame.
  Owned<WebPDemuxer, WebPDemuxDelete> demuxer_;
  Owned<WebPAnimDecoder, WebPAnimDecoderDelete> animation_;
  bool animated_ = false;
  std::vector<double> delays_;
  int wanted_ = 0;
  int decoded_ = 0;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<WebpReader>(source);
}

} // namespace texel
