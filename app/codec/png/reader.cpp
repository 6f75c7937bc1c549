#include "codec/png/chunks.hpp"
#include "codec/png/plain_rows.hpp"
#include "codec/png/png.hpp"
#include "codec/samples.hpp"

#include <png.h>

#include <algorithm>

namespace texel {
namespace {

/// libpng's state for one file. Exceptions unwind through it as its own longjmp would.
struct PngState {
  PngState()
      : png(png_create_read_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp, png_const_charp message) { throw_damaged("PNG", message); },
            [](png_structp, png_const_charp) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) {
      throw std::bad_alloc();
    }
  }
  PngState(const PngState&) = delete;
  PngState& operator=(const PngState&) = delete;
  ~PngState() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png;
  png_infop info;
};

class PngReader final : public WholeFrameReader {
public:
  PngReader(const Source& source, bool with_alpha) : source_(source), input_(source) {
    auto& [png, info] = state_;
    png_set_read_fn(png, &input_, [](png_structp self, png_bytep target, std::size_t count) {
      static_cast<SourceCursor*>(png_get_io_ptr(self))->read({target, count});
    });
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // All but tRNS: `read_png_metadata` has the ones that matter.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_QUIET_USE);
    png_read_info(png, info);

    const int type = png_get_color_type(png, info);
    const int bits = png_get_bit_depth(png, info);
    const bool stores_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0;
    const bool alpha = with_alpha || stores_alpha || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    frame.shape = {checked_size(png_get_image_width(png, info), png_get_image_height(png, info)),
                   {((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0),
                    bits == 16 ? Depth::u16 : Depth::u8}};
    if (type == PNG_COLOR_TYPE_PALETTE && !with_alpha) {
      read_palette();
      frame.coding.index_bits = bits;
    } else if (bits < 8 && !alpha) {
      frame.coding.maximum = (1U << bits) - 1;
    }
    interlaced_ = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    is_plain_ = bits == 8 && !interlaced_ &&
                (frame.is_indexed || (type != PNG_COLOR_TYPE_PALETTE && alpha == stores_alpha));
    memory_bytes = (std::size_t{1} << 20) + 3 * frame.shape.row_bytes() +
                   (interlaced_ ? frame.shape.bytes() : 0);
  }

  void read(MutableView rows, int first_row) override {
    if (is_plain_) {
      if (first_row == 0) {
        // libpng has stopped after the first IDAT's length and type.
        plain_ = std::make_unique<PlainPngRows>(source_, input_.offset() - 8, frame.shape);
      }
      plain_->read(rows);
    } else if (interlaced_) {
      WholeFrameReader::read(rows, first_row);
    } else {
      read_through_libpng(rows, first_row);
    }
  }

private:
  void read_palette() {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int count = 0;
    int alpha_count = 0;
    if (png_get_PLTE(state_.png, state_.info, &colours, &count) == 0 || count == 0) {
      throw_damaged("PNG", "its palette is missing");
    }
    png_get_tRNS(state_.png, state_.info, &alphas, &alpha_count, nullptr);
    for (int i = 0; i < count; ++i) {
      frame.coding.palette.push_back({colours[i].red, colours[i].green, colours[i].blue,
                                      i < alpha_count ? alphas[i] : png_byte{255}});
    }
    frame.is_indexed = true;
    frame.shape.format = {1};
  }

  void decode(MutableView pixels) override { read_through_libpng(pixels, 0); }

  void read_through_libpng(MutableView rows, int first_row) {
    auto& [png, info] = state_;
    int passes = 1;
    if (first_row == 0) {
      frame.is_indexed ? png_set_packing(png) : png_set_expand(png);
      png_set_swap(png);
      if (frame.shape.format.has_alpha()) {
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
      }
      passes = png_set_interlace_handling(png);
      png_read_update_info(png, info);
      if (png_get_rowbytes(png, info) != frame.shape.row_bytes()) {
        throw_damaged("PNG", "its transparency does not fit its colour type");
      }
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < rows.shape.size.height; ++y) {
        png_read_row(png, samples_of(rows, y).data(), nullptr);
      }
    }
  }

  Source source_;
  SourceCursor input_;
  PngState state_;
  bool interlaced_ = false;
  bool is_plain_ = false;
  std::unique_ptr<PlainPngRows> plain_;
};

} // namespace

std::unique_ptr<Reader> open_png_pixels(const Source& source, bool with_alpha) {
  return std::make_unique<PngReader>(source, with_alpha);
}

std::unique_ptr<Reader> open_png(const Source& source, FileFormat /*format*/) {
  const std::vector<PngChunk> chunks = list_png_chunks(source);
  const bool animated = std::ranges::count(chunks, "acTL", &PngChunk::type) > 0 &&
                        std::ranges::count(chunks, "fcTL", &PngChunk::type) > 1;
  if (chunks.empty()) {
    throw_truncated();
  }
  auto reader = animated ? open_png_animation(source, chunks) : open_png_pixels(source, false);
  reader->is_truncated |= chunks.back().holds_pixels();
  read_png_metadata(source, chunks, *reader);
  return reader;
}

} // namespace texel
