#include "codec/callback.hpp"
#include "codec/canvas.hpp"
#include "codec/samples.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <cstring>

namespace texel {
namespace {

void close_gif_input(GifFileType* gif) { DGifCloseFile(gif, nullptr); }

Disposal disposal_of_gif(int mode) {
  if (mode == DISPOSE_BACKGROUND) {
    return Disposal::clear;
  }
  return mode >= DISPOSE_PREVIOUS ? Disposal::restore : Disposal::keep;
}

/// Follows browsers: the background is transparent, and the canvas grows to fit the first frame.
class GifReader final : public CanvasReader {
public:
  explicit GifReader(const Source& source) : input_(source) {
    const auto read_bytes = [](GifFileType* gif, GifByteType* target, int count) {
      auto& self = *static_cast<GifReader*>(gif->UserData);
      const std::span bytes(target, count);
      return self.input_error_.attempt([&] { self.input_.read(bytes); }) ? count : 0;
    };
    int error = 0;
    gif_.reset(DGifOpen(this, read_bytes, &error));
    if (!gif_) {
      fail(error);
    }
    frame.shape = {{gif_->SWidth, gif_->SHeight}, {3}};
    sequence.plays = 1;
    survey();
  }

private:
  using RgbaPalette = std::array<std::array<std::uint8_t, 4>, 256>;
  struct StoredFrame {
    std::uint64_t offset = 0;
    int transparent = NO_TRANSPARENT_COLOR;
  };
  static constexpr GraphicsControlBlock no_control{.TransparentColor = NO_TRANSPARENT_COLOR};

  [[noreturn]] void fail(int error) {
    input_error_.rethrow();
    const char* cause = GifErrorString(error);
    throw_damaged("GIF", cause != nullptr ? cause : "a block is malformed");
  }

  void check(int status) {
    if (status == GIF_ERROR) {
      fail(gif_->Error);
    }
  }

  /// Passes over the whole file without decompressing it.
  void survey() {
    std::vector<Patch> patches;
    GraphicsControlBlock control = no_control;
    for (int mark = 0; (mark = input_.take(1)[0]) != ';';) {
      if (mark == '!') {
        read_extension(control);
      } else if (mark == ',') {
        const bool uncovers = patches.empty() || patches.back().disposal != Disposal::keep;
        patches.push_back(skip_image(control, uncovers));
        control = no_control;
      } else if (mark != 0) { // Some encoders leave a spare terminator between blocks.
        throw_damaged("GIF", "a block is of no known type");
      }
    }
    if (patches.empty()) {
      throw_damaged("GIF", "it has no frame");
    }
    set_patches(std::move(patches));
  }

  void read_extension(GraphicsControlBlock& control) {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(gif_.get(), &code, &block));
    for (bool counts_loops = false; block != nullptr;
         check(DGifGetExtensionNext(gif_.get(), &block))) {
      const ByteSpan data(block + 1, block[0]);
      if (code == GRAPHICS_EXT_FUNC_CODE) {
        DGifExtensionToGCB(data.size(), data.data(), &control);
      } else if (counts_loops && data.size() == 3 && data[0] == 1) {
        // GIF counts the repeats after the first play.
        const auto repeats = static_cast<int>(little_endian(data, 1, 2));
        sequence.plays = repeats == 0 ? 0 : repeats + 1;
      }
      counts_loops |= has_text(data, 0, "NETSCAPE2.0") || has_text(data, 0, "ANIMEXTS1.0");
    }
  }

  Patch skip_image(const GraphicsControlBlock& control, bool on_cleared_canvas) {
    stored_.push_back({input_.offset(), control.TransparentColor});
    check(DGifGetImageHeader(gif_.get()));
    for (std::size_t length = 0; (length = input_.take(1)[0]) != 0;) {
      input_.seek(input_.offset() + length);
    }

    const GifImageDesc& image = gif_->Image;
    const Rect whole{image.Left, image.Top, image.Width, image.Height};
    Size& canvas = frame.shape.size;
    if (stored_.size() == 1) {
      canvas = checked_size(std::max(canvas.width, whole.right()),
                            std::max(canvas.height, whole.bottom()));
    }
    Rect area{whole.x, whole.y, std::min(whole.right(), canvas.width) - whole.x,
              std::min(whole.bottom(), canvas.height) - whole.y};
    area = area.width > 0 && area.height > 0 ? area : Rect{};
    if (on_cleared_canvas && (area.size() != canvas || control.TransparentColor >= 0)) {
      frame.shape.format.channels = 4;
    }
    return {area, disposal_of_gif(control.DisposalMode), 10 * control.DelayTime};
  }

  void draw(int index, MutableView area) override {
    if (area.shape.size.pixels() == 0) {
      return;
    }
    input_.seek(stored_.at(index).offset);
    check(DGifGetImageHeader(gif_.get()));
    const GifImageDesc& image = gif_->Image;
    const ColorMapObject* map = image.ColorMap != nullptr ? image.ColorMap : gif_->SColorMap;
    if (map == nullptr) {
      throw_damaged("GIF", "a frame has no palette");
    }
    RgbaPalette palette;
    palette.fill({0, 0, 0, 255});
    std::transform(map->Colors, map->Colors + map->ColorCount, palette.begin(),
                   [](GifColorType colour) {
                     return RgbaPalette::value_type{colour.Red, colour.Green, colour.Blue, 255};
                   });

    using Pass = std::pair<int, int>; // The first row, and the step.
    const std::vector<Pass> passes = image.Interlace
                                         ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
                                         : std::vector<Pass>{{0, 1}};
    Bytes line(image.Width);
    for (const auto& [first, step] : passes) {
      for (int y = first; y < image.Height; y += step) {
        check(DGifGetLine(gif_.get(), line.data(), image.Width));
        if (y < area.shape.size.height) {
          draw_line(line, palette, stored_[index].transparent, samples_of(area, y));
        }
      }
    }
  }

  static void draw_line(ByteSpan line, const RgbaPalette& palette, int transparent,
                        std::span<std::uint8_t> rgba) {
    for (std::size_t x = 0; x < rgba.size() / 4; ++x) {
      if (line[x] != transparent) {
        std::memcpy(&rgba[4 * x], palette[line[x]].data(), 4);
      }
    }
  }

  SourceCursor input_;
  CallbackError input_error_;
  Owned<GifFileType, close_gif_input> gif_;
  std::vector<StoredFrame> stored_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<GifReader>(source);
}

} // namespace texel
