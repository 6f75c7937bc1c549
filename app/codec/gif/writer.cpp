#include "codec/callback.hpp"
#include "codec/canvas.hpp"
#include "codec/gif/quantiser.hpp"
#include "codec/metadata.hpp"
#include "codec/palette.hpp"
#include "codec/samples.hpp"

#include <fmt/core.h>

#include <cgif.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace texel {
namespace {

/// Browsers slow a frame of fewer hundredths of a second to ten.
constexpr int shortest_delay = 2;

/// RGBA in which each pixel is opaque or all 0.
Image with_alpha_cut(View pixels) {
  Image cut({pixels.shape.size, {4}});
  const int channels = pixels.shape.format.channels;
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    const std::uint8_t* pixel = samples_of(pixels, y).data();
    for (std::uint32_t& word : samples_of<std::uint32_t>(cut.view(), y)) {
      const std::array<std::uint8_t, 4> opaque = {pixel[0], pixel[1], pixel[2], 255};
      word = channels == 3 || pixel[3] >= 128 ? std::bit_cast<std::uint32_t>(opaque) : 0;
      pixel += channels;
    }
  }
  return cut;
}

/// The pixels that differ, with the rest transparent. Nothing if one turns transparent, which
/// drawing over the old frame cannot do.
std::optional<Image> changes_between(View before, View after) {
  Image changes = Image::copy_of(after);
  for (int y = 0; y < after.shape.size.height; ++y) {
    const std::uint32_t* old = samples_of<std::uint32_t>(before, y).data();
    for (std::uint32_t& pixel : samples_of<std::uint32_t>(changes.view(), y)) {
      if (pixel == 0 && *old != 0) {
        return std::nullopt;
      }
      pixel = pixel == *old++ ? 0 : pixel;
    }
  }
  return changes;
}

int transparent_index(const Palette& palette) {
  const auto found = std::ranges::find(palette, 0, [](const auto& entry) { return int{entry[3]}; });
  return found != palette.end() ? static_cast<int>(found - palette.begin()) : -1;
}

/// After the first frame, only the pixels that change are quantised and stored.
class GifWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void finish() override {
    check(cgif_close(gif_.release()));
    output_.insert(output_.end() - 1, extensions_.begin(),
                   extensions_.end()); // Before the trailer.
    setup.sink.write(output_);
  }

private:
  int colours() const { return setup.options.colours.value_or(256); }

  void check(int status) {
    output_error_.rethrow();
    if (status != CGIF_OK) {
      throw Error(fmt::format("cannot encode the GIF (cgif error {})", status));
    }
  }

  void start_file(Size size, const Palette& palette) {
    shared_palette_ = palette;
    Bytes colours = colours_of(palette);
    const auto collect = [](void* writer, const std::uint8_t* data, std::size_t count) {
      auto& self = *static_cast<GifWriter*>(writer);
      return self.output_error_.attempt([&] { append(self.output_, {data, count}); }) ? 0 : -1;
    };
    const auto [frames, plays] = setup.sequence;
    // cgif writes transparency only together with a delay.
    const bool has_timing = frames > 1 || transparent_index(palette) >= 0;
    CGIF_Config config{.pGlobalPalette = colours.data(),
                       .attrFlags = static_cast<std::uint32_t>(
                           (has_timing ? CGIF_ATTR_IS_ANIMATED : 0) |
                           (plays == 1 || frames == 1 ? CGIF_ATTR_NO_LOOP : 0)),
                       .width = static_cast<std::uint16_t>(size.width),
                       .height = static_cast<std::uint16_t>(size.height),
                       .numGlobalPaletteEntries = static_cast<std::uint16_t>(palette.size()),
                       .numLoops = static_cast<std::uint16_t>(
                           std::clamp(plays - 1, 0, 65535)), // GIF counts the repeats.
                       .pWriteFn = collect,
                       .pContext = this};
#ifdef CGIF_GEN_KEEP_IDENT_FRAMES // Earlier releases always keep them.
    config.genFlags = CGIF_GEN_KEEP_IDENT_FRAMES;
#endif
    gif_.reset(cgif_newgif(&config));
    check(gif_ ? CGIF_OK : CGIF_EALLOC);
    if (frame.density && frame.density->across != frame.density->down) {
      constexpr std::size_t pixel_aspect = 12;
      output_.at(pixel_aspect) =
          std::clamp(std::lround(64 * frame.density->down / frame.density->across) - 15, 1L, 255L);
    }
    extensions_ = joined_parts(frame, 0);
  }

  /// In hundredths of a second, so that rounding never adds up. Frames that come faster than a
  /// browser shows them get 0, and give their time to the next.
  int next_delay() {
    elapsed_ms_ += played_delay(frame.delay_ms);
    const auto delay =
        static_cast<int>(std::min<std::int64_t>(std::llround(elapsed_ms_ / 10) - elapsed_, 65535));
    ++frames_seen_;
    const bool is_first_or_last = frames_seen_ == 1 || frames_seen_ == setup.sequence.frames;
    const int given =
        delay >= shortest_delay || is_first_or_last ? std::max(delay, shortest_delay) : 0;
    elapsed_ += given;
    return given;
  }

  void add(const Palette& palette, View indices, int delay, bool is_drawn_over) {
    if (!gif_) {
      start_file(indices.shape.size, palette);
    }
    Bytes colours = colours_of(palette);
    const auto table = palette.size() <= shared_palette_.size() &&
                               std::equal(palette.begin(), palette.end(), shared_palette_.begin())
                           ? 0
                           : CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
    const int transparent = transparent_index(palette);
    const auto transparency =
        is_drawn_over ? CGIF_FRAME_ATTR_HAS_SET_TRANS : CGIF_FRAME_ATTR_HAS_ALPHA;
    // cgif would take the last frame's transparent pixels for their entry's colour.
    const bool crops = is_drawn_over && !last_had_alpha_;
    last_had_alpha_ = !is_drawn_over && transparent >= 0;
    CGIF_FrameConfig config{
        .pLocalPalette = colours.data(),
        .pImageData = const_cast<std::uint8_t*>(samples_of(indices, 0).data()),
        .attrFlags = static_cast<std::uint32_t>(table | (transparent >= 0 ? transparency : 0)),
        .genFlags = static_cast<std::uint32_t>(crops ? CGIF_FRAME_GEN_USE_DIFF_WINDOW : 0),
        .delay = static_cast<std::uint16_t>(setup.sequence.frames > 1 ? delay : 0),
        .numLocalPaletteEntries = static_cast<std::uint16_t>(palette.size()),
        .transIndex = static_cast<std::uint8_t>(std::max(transparent, 0))};
    check(cgif_addframe(gif_.get(), &config));
    if (output_.size() > 256 << 10) {
      setup.sink.write(ByteSpan(output_).first(output_.size() - 1));
      output_.erase(output_.begin(), output_.end() - 1);
    }
  }

  /// A small patch takes fewer bytes than a palette of its own would. So it shares the first
  /// frame's, if that fits it about as well; and exactly, if the whole frame could be exact.
  std::optional<IndexedImage> in_shared_palette(View patch, View whole) {
    constexpr int most_pixels = 64 * 64;
    constexpr double most_error_ratio = 4;
    if (patch.shape.size.pixels() > most_pixels || transparent_index(shared_palette_) < 0) {
      return std::nullopt;
    }
    if (!shared_search_) {
      shared_search_.emplace(shared_palette_);
    }
    IndexedImage image{shared_palette_, Image({patch.shape.size, {1}})};
    shared_search_->to_indices(patch, image.indices.view());
    const double error = error_of(image, patch);
    const bool fits = error == 0 || (error <= most_error_ratio * shared_palette_error_ &&
                                     !index_exactly(whole, colours()));
    return fits ? std::optional(std::move(image)) : std::nullopt;
  }

  void add_whole(View pixels, int delay) {
    const bool is_shared = !gif_ && setup.sequence.frames > 1;
    std::optional<IndexedImage> whole = index_exactly(pixels, colours());
    if (!whole) {
      whole = quantise(pixels, std::min(colours(), is_shared ? 255 : 256));
    }
    if (is_shared && transparent_index(whole->palette) < 0 && whole->palette.size() < 256) {
      Palette with_transparency = whole->palette;
      with_transparency.emplace_back();
      start_file(pixels.shape.size, with_transparency);
    }
    shared_palette_error_ = is_shared ? error_of(*whole, pixels) : shared_palette_error_;
    add(whole->palette, whole->indices.view(), delay, false);
  }

  /// Returns false if the frame must be stored whole.
  bool add_changes(View pixels, int delay) {
    const Size size = pixels.shape.size;
    const Rect changed = changed_area(shown_.view(), pixels);
    // With a pixel to spare, the palette has a transparent entry for all that lies outside.
    Rect area = changed == Rect{} ? Rect{0, 0, 1, 1} : changed;
    if (area.size() != size && changed != Rect{}) {
      int& start = area.width < size.width ? area.x : area.y;
      start -= start > 0 ? 1 : 0;
      ++(area.width < size.width ? area.width : area.height);
    }
    const std::optional<Image> changes =
        changes_between(shown_.view().region(area), pixels.region(area));
    if (!changes) {
      return false;
    }
    std::optional<IndexedImage> patch = in_shared_palette(changes->view(), pixels).or_else([&] {
      return index_exactly(changes->view(), colours());
    });
    if (!patch) {
      if (index_exactly(pixels, colours())) {
        return false; // Its colours leave no room for a transparent one.
      }
      patch = quantise(changes->view(), colours());
    }
    Image indices({size, {1}});
    std::memset(indices.view().data, transparent_index(patch->palette), indices.shape().bytes());
    copy_pixels(patch->indices.view(), indices.view().region(area));
    add(patch->palette, indices.view(), delay, true);
    return true;
  }

  void encode(View pixels) override {
    const int delay = next_delay();
    if (frame.is_indexed) {
      add(frame.coding.palette, pixels, delay, false);
    } else if (delay > 0) {
      Image cut = with_alpha_cut(pixels);
      if (frames_seen_ == 1 || !add_changes(cut.view(), delay)) {
        add_whole(cut.view(), delay);
      }
      shown_ = std::move(cut);
    }
  }

  Bytes output_;
  Bytes extensions_;
  CallbackError output_error_;
  Owned<CGIF, cgif_close> gif_;
  Palette shared_palette_; ///< The first frame's.
  double shared_palette_error_ = 0;
  std::optional<PaletteSearch> shared_search_;
  Image shown_;
  bool last_had_alpha_ = false;
  int frames_seen_ = 0;
  double elapsed_ms_ = 0;    ///< In the source.
  std::int64_t elapsed_ = 0; ///< In the file.
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<GifWriter>(std::move(setup));
}

} // namespace texel
