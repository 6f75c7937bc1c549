#include "codec/callback.hpp"
#include "codec/canvas.hpp"
#include "codec/metadata.hpp"
#include "codec/parts.hpp"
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
  explicit GifReader(const Source& source) : source_(source), input_(source) {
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
    if (gif_->AspectByte != 0) {
      frame.density = density_of(64, gif_->AspectByte + 15, 0);
    }
    list_frames();
  }

  void read(MutableView rows, int first_row) override {
    if (!frame.is_indexed) {
      CanvasReader::read(rows, first_row);
      return;
    }
    if (first_row == 0) {
      indices_ = Image(frame.shape);
      start_image(0);
      read_lines([&](int y, ByteSpan line) {
        std::ranges::copy(line, samples_of(indices_.view(), y).begin());
      });
    }
    copy_pixels(indices_.view().rows(first_row, rows.shape.size.height), rows);
  }

private:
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
  void list_frames() {
    std::vector<Patch> patches;
    GraphicsControlBlock control = no_control;
    for (int mark = 0; !input_.at_end() && (mark = input_.take(1)[0]) != ';';) {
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
      input_.at_end() ? throw_truncated() : throw_damaged("GIF", "it has no frame");
    }
    note_trailing_data(source_, input_.offset(), frame);
    const Size first = patches.front().area.size();
    set_patches(std::move(patches));
    if (sequence.frames == 1 && first == frame.shape.size) {
      frame.coding.palette = start_image(0);
      frame.coding.index_bits =
          std::max<int>(std::min<int>(source_.read(input_.offset() - 1, 1)[0], 8), 1);
      frame.is_indexed = true;
      frame.shape.format = {1};
    }
  }

  void read_extension(GraphicsControlBlock& control) {
    const std::uint64_t start = input_.offset() - 1;
    int code = 0;
    GifByteType* block = nullptr;
    bool counts_loops = false;
    check(DGifGetExtension(gif_.get(), &code, &block));
    for (; block != nullptr; check(DGifGetExtensionNext(gif_.get(), &block))) {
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
    if (code == GRAPHICS_EXT_FUNC_CODE && input_.at_end()) {
      throw_truncated(); // The frame that it is for is missing.
    }
    if (code == PLAINTEXT_EXT_FUNC_CODE) {
      frame.parts.push_back({"text to be drawn"});
    } else if (code != GRAPHICS_EXT_FUNC_CODE && !counts_loops) {
      const Bytes whole = source_.read(start, input_.offset() - start);
      const bool is_profile = has_text(whole, 3, "ICCRGBG1");
      frame.parts.push_back(
          part_with(code == COMMENT_EXT_FUNC_CODE ? "a comment" : "an application's data",
                    is_profile ? FilePart::Kind::intrinsic : FilePart::Kind::metadata,
                    Change::altered, 0, whole));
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
    return {area, disposal_of_gif(control.DisposalMode), played_delay(10 * control.DelayTime)};
  }

  /// Goes to a frame's pixels, and returns its palette.
  Palette start_image(int index) {
    input_.seek(stored_.at(index).offset);
    check(DGifGetImageHeader(gif_.get()));
    const ColorMapObject* map =
        gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap;
    if (map == nullptr) {
      throw_damaged("GIF", "a frame has no palette");
    }
    Palette palette;
    for (const GifColorType colour : std::span(map->Colors, map->ColorCount)) {
      palette.push_back({colour.Red, colour.Green, colour.Blue, 255});
    }
    if (const int transparent = stored_[index].transparent; transparent >= 0) {
      palette.resize(std::max<std::size_t>(palette.size(), transparent + 1), {0, 0, 0, 255});
      palette[transparent][3] = 0;
    }
    return palette;
  }

  /// Calls `take(y, indices)` for each row that lies on the canvas, cut to it.
  template <typename Take> void read_lines(Take take) {
    const GifImageDesc& image = gif_->Image;
    const Size canvas = frame.shape.size;
    using Pass = std::pair<int, int>; // The first row, and the step.
    const std::vector<Pass> passes = image.Interlace
                                         ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
                                         : std::vector<Pass>{{0, 1}};
    Bytes line(image.Width);
    for (const auto& [first, step] : passes) {
      for (int y = first; y < image.Height; y += step) {
        check(DGifGetLine(gif_.get(), line.data(), image.Width));
        if (image.Top + y < canvas.height) {
          take(y, ByteSpan(line).first(std::min(image.Width, canvas.width - image.Left)));
        }
      }
    }
  }

  void draw(int index, MutableView area) override {
    if (area.shape.size.pixels() == 0) {
      return;
    }
    Palette palette = start_image(index);
    palette.resize(256, {0, 0, 0, 255});
    read_lines([&, entries = palette.data()](int y, ByteSpan line) {
      std::byte* pixel = area.row(y);
      for (const std::uint8_t entry : line) {
        if (entries[entry][3] != 0) {
          std::memcpy(pixel, entries[entry].data(), 4);
        }
        pixel += 4;
      }
    });
  }

  Source source_;
  SourceCursor input_;
  Image indices_;
  CallbackError input_error_;
  Owned<GifFileType, close_gif_input> gif_;
  std::vector<StoredFrame> stored_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<GifReader>(source);
}

} // namespace texel
