#include "codec/backend.hpp"
#include "codec/callback.hpp"
#include "codec/gif/palette.hpp"

#include <fmt/core.h>

#include <gif_lib.h>

#include <algorithm>

namespace texel {
namespace {

void close_gif_output(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

/// Every frame is stored whole, with its own palette.
class GifWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void finish() override {
    gif_.reset(); // This writes the trailer.
    flush();
  }

private:
  void check(int status) {
    output_error_.rethrow();
    if (status == GIF_ERROR) {
      throw Error(fmt::format("cannot encode the GIF (giflib error {})", gif_ ? gif_->Error : 0));
    }
  }

  void flush() {
    output_error_.rethrow();
    setup.sink.write(output_);
    output_.clear();
  }

  void start_file(Size size) {
    const auto collect = [](GifFileType* gif, const GifByteType* data, int count) {
      auto& self = *static_cast<GifWriter*>(gif->UserData);
      return self.output_error_.attempt([&] { append(self.output_, bytes_at(data, count)); })
                 ? count
                 : 0;
    };
    gif_.reset(EGifOpen(this, collect, nullptr));
    check(gif_ ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), size.width, size.height, 8, 0, nullptr));
    if (setup.sequence.frames > 1 && setup.sequence.plays != 1) {
      // GIF counts the repeats after the first play.
      Bytes loop = {1};
      append_little_endian(loop, std::clamp(setup.sequence.plays - 1, 0, 65535), 2);
      check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
      check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
      check(EGifPutExtensionBlock(gif_.get(), 3, loop.data()));
      check(EGifPutExtensionTrailer(gif_.get()));
    }
  }

  void start_frame(const IndexedImage& image, Size size) {
    const GraphicsControlBlock control{.DisposalMode = DISPOSE_BACKGROUND,
                                       .DelayTime =
                                           std::clamp(frame.delay_ms / 5 + 1, 0, 131071) / 2,
                                       .TransparentColor = image.transparent};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));

    std::array<GifColorType, 256> colours{};
    std::ranges::transform(image.palette, colours.begin(), [](const PaletteColour& colour) {
      return GifColorType{colour[0], colour[1], colour[2]};
    });
    const int bits = GifBitSize(static_cast<int>(image.palette.size()));
    const ColorMapObject map{
        .ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours.data()};
    check(EGifPutImageDesc(gif_.get(), 0, 0, size.width, size.height, false, &map));
  }

  void encode(View pixels) override {
    const Size size = pixels.shape.size;
    if (!gif_) {
      start_file(size);
    }
    IndexedImage image = to_indexed(pixels);
    start_frame(image, size);
    for (std::size_t start = 0; start < image.indices.size(); start += size.width) {
      check(EGifPutLine(gif_.get(), &image.indices[start], size.width));
      if (output_.size() > 256 << 10) {
        flush();
      }
    }
  }

  Bytes output_;
  CallbackError output_error_;
  Owned<GifFileType, close_gif_output> gif_;
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<GifWriter>(std::move(setup));
}

} // namespace texel
