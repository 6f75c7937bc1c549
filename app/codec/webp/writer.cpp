#include "codec/backend.hpp"
#include "codec/samples.hpp"

#include <fmt/core.h>

#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <climits>
#include <cmath>

namespace texel {
namespace {

WebPConfig webp_config(const Coding& coding, const EncodeOptions& options) {
  WebPConfig config;
  if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, static_cast<float>(coding.quality))) {
    throw Error("libwebp is not the version that texel was built for");
  }
  if (coding.lossless) {
    WebPConfigLosslessPreset(&config, options.effort.value_or(2));
    config.exact = 1; // Keeps the colour of transparent pixels.
  } else {
    constexpr std::array methods = {0, 1, 2, 3, 4, 4, 5, 6, 6};
    config.method = methods.at(options.effort.value_or(3) - 1);
  }
  return config;
}

void check_webp_mux(WebPMuxError status) {
  if (status != WEBP_MUX_OK) {
    throw Error(fmt::format("cannot assemble the WebP (libwebp error {})", int{status}));
  }
}

/// Pixels in libwebp's own form.
struct WebpPicture : WebPPicture {
  WebpPicture(View pixels, bool as_argb) : WebPPicture{} {
    WebPPictureInit(this);
    width = pixels.shape.size.width;
    height = pixels.shape.size.height;
    use_argb = as_argb ? 1 : 0;
    const auto load =
        pixels.shape.format.has_alpha() ? WebPPictureImportRGBA : WebPPictureImportRGB;
    check(load(this, samples_of(pixels, 0).data(), static_cast<int>(pixels.stride)));
  }
  WebpPicture(const WebpPicture&) = delete;
  WebpPicture& operator=(const WebpPicture&) = delete;
  ~WebpPicture() { WebPPictureFree(this); }

  void check(int succeeded) const {
    if (succeeded == 0) {
      throw Error(fmt::format(
          "cannot encode the WebP (libwebp error {}); try a smaller size or a lower --quality",
          int{error_code}));
    }
  }
};

/// An animation stores what changes between frames, and equal frames become one longer one.
class WebpWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    if (!first_) {
      first_ = frame;
    }
  }

  void transcode(const Source& source) override {
    const auto file = source.map();
    const WebPData data{file->data(), file->size()};
    check_webp_mux(WebPMuxSetImage(mux_.get(), &data, 1));
  }

  void finish() override {
    if (animation_) {
      WebPData frames{};
      const Owned<WebPData, WebPDataClear> owner(&frames);
      const bool assembled = WebPAnimEncoderAdd(animation_.get(), nullptr, timestamp(), nullptr) &&
                             WebPAnimEncoderAssemble(animation_.get(), &frames);
      animation_.reset();
      mux_.reset(assembled ? WebPMuxCreate(&frames, 1) : nullptr);
    }
    const Frame& first = first_.value_or(frame);
    set_chunk("ICCP", first.colour.icc);
    set_chunk("EXIF", first.exif);
    set_chunk("XMP ", first.xmp);
    for (const FilePart& part : first.parts) {
      set_chunk(type_of(part.code).c_str(), part.bytes());
    }
    WebPData file{};
    const Owned<WebPData, WebPDataClear> owner(&file);
    check_webp_mux(WebPMuxAssemble(mux_.get(), &file));
    setup.sink.write({file.bytes, file.size});
  }

private:
  int timestamp() const {
    return static_cast<int>(std::min<double>(std::round(elapsed_ms_), INT_MAX));
  }

  void encode(View pixels) override {
    const WebPConfig config = webp_config(frame.coding, setup.options);
    WebpPicture picture(pixels, config.lossless || setup.sequence.frames > 1);
    if (setup.sequence.frames > 1) {
      picture.check(WebPAnimEncoderAdd(animation(), &picture, timestamp(), &config));
      elapsed_ms_ += std::max(played_delay(frame.delay_ms), 11.0);
      return;
    }
    WebPMemoryWriter compressed;
    WebPMemoryWriterInit(&compressed);
    const Owned<WebPMemoryWriter, WebPMemoryWriterClear> owner(&compressed);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &compressed;
    picture.check(WebPEncode(&config, &picture));
    const WebPData still{compressed.mem, compressed.size};
    check_webp_mux(WebPMuxSetImage(mux_.get(), &still, 1));
  }

  WebPAnimEncoder* animation() {
    if (!animation_) {
      WebPAnimEncoderOptions options;
      WebPAnimEncoderOptionsInit(&options);
      options.anim_params = {.bgcolor = 0, .loop_count = std::min(setup.sequence.plays, 65535)};
      options.kmax = 0; // No frame is stored whole for the sake of seeking.
      animation_.reset(
          WebPAnimEncoderNew(frame.shape.size.width, frame.shape.size.height, &options));
    }
    return animation_.get();
  }

  void set_chunk(const char* name, ByteSpan contents) {
    if (!contents.empty()) {
      const WebPData data{contents.data(), contents.size()};
      check_webp_mux(WebPMuxSetChunk(mux_.get(), name, &data, 1));
    }
  }

  std::optional<Frame> first_; ///< It has the metadata.
  Owned<WebPAnimEncoder, WebPAnimEncoderDelete> animation_;
  double elapsed_ms_ = 0;
  Owned<WebPMux, WebPMuxDelete> mux_{WebPMuxNew()};
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<WebpWriter>(std::move(setup));
}

} // namespace texel
