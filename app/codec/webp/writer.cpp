#include "codec/backend.hpp"
#include "codec/samples.hpp"

#include <fmt/core.h>

#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>

namespace texel {
namespace {

WebPConfig webp_config(const EncodeOptions& options) {
  WebPConfig config;
  if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, static_cast<float>(options.quality))) {
    throw Error("libwebp is not the version that texel was built for");
  }
  if (options.lossless) {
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

/// libwebp's animation encoder would merge equal frames, so each is stored whole instead.
class WebpWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void finish() override {
    if (setup.sequence.frames > 1) {
      const WebPMuxAnimParams animation{.bgcolor = 0,
                                        .loop_count = std::min(setup.sequence.plays, 65535)};
      check_webp_mux(WebPMuxSetAnimationParams(mux_.get(), &animation));
    }
    WebPData file{};
    const Owned<WebPData, WebPDataClear> owner(&file);
    check_webp_mux(WebPMuxAssemble(mux_.get(), &file));
    setup.sink.write({file.bytes, file.size});
  }

private:
  void encode(View pixels) override {
    WebPMemoryWriter compressed;
    WebPMemoryWriterInit(&compressed);
    const Owned<WebPMemoryWriter, WebPMemoryWriterClear> owner(&compressed);
    compress(pixels, compressed);
    const WebPMuxFrameInfo stored{.bitstream = {compressed.mem, compressed.size},
                                  .duration = std::clamp(frame.delay_ms, 0, (1 << 24) - 1),
                                  .id = WEBP_CHUNK_ANMF,
                                  .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                  .blend_method = WEBP_MUX_NO_BLEND};
    check_webp_mux(setup.sequence.frames > 1 ? WebPMuxPushFrame(mux_.get(), &stored, 1)
                                             : WebPMuxSetImage(mux_.get(), &stored.bitstream, 1));
    set_chunk("ICCP", frame.colour.icc);
    set_chunk("EXIF", frame.exif);
    set_chunk("XMP ", frame.xmp);
  }

  void compress(View pixels, WebPMemoryWriter& compressed) const {
    const WebPConfig config = webp_config(setup.options);
    WebPPicture picture;
    WebPPictureInit(&picture);
    const Owned<WebPPicture, WebPPictureFree> owner(&picture);
    picture.width = pixels.shape.size.width;
    picture.height = pixels.shape.size.height;
    picture.use_argb = config.lossless;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &compressed;
    const auto load =
        pixels.shape.format.has_alpha() ? WebPPictureImportRGBA : WebPPictureImportRGB;
    if (!load(&picture, samples_of(pixels, 0).data(), static_cast<int>(pixels.stride)) ||
        !WebPEncode(&config, &picture)) {
      throw Error(fmt::format("cannot encode the WebP (libwebp error {}); try a smaller size or a "
                              "lower --quality",
                              int{picture.error_code}));
    }
  }

  void set_chunk(const char* name, const Bytes& contents) {
    if (!contents.empty()) {
      const WebPData data{contents.data(), contents.size()};
      check_webp_mux(WebPMuxSetChunk(mux_.get(), name, &data, 1));
    }
  }

  Owned<WebPMux, WebPMuxDelete> mux_{WebPMuxNew()};
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<WebpWriter>(std::move(setup));
}

} // namespace texel
