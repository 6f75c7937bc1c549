// stb_image reads zeros past the end of a file, and can then loop for ever. So its input throws
// there instead, and its memory comes from a pool that outlives the exception.

#include "codec/backend.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"
#include "codec/stb/radiance.hpp"

#include <algorithm>
#include <cstdlib>

namespace texel {
namespace {

using StbPool = std::vector<Owned<void, std::free>>;
thread_local StbPool* current_stb_pool = nullptr;

void* allocate_for_stb(std::size_t size) {
  return current_stb_pool->emplace_back(std::calloc(size, 1)).get();
}

} // namespace
} // namespace texel

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_MALLOC(size) texel::allocate_for_stb(size)
#define STBI_REALLOC(data, size) nullptr
#define STBI_FREE(data) static_cast<void>(data)
#include <stb_image.h>

namespace texel {
namespace {

/// One pass of stb_image over a file.
class StbPass {
public:
  explicit StbPass(const Source& source) : input_(source) { current_stb_pool = &pool_; }
  StbPass(const StbPass&) = delete;
  StbPass& operator=(const StbPass&) = delete;
  ~StbPass() { current_stb_pool = nullptr; }

  static const stbi_io_callbacks callbacks;

private:
  int read(char* target, int count) {
    const std::span bytes(reinterpret_cast<std::uint8_t*>(target), count);
    // Its first read fills its own buffer, which alone may get less than it asks for.
    stb_buffer_ = stb_buffer_ != nullptr ? stb_buffer_ : target;
    if (target != stb_buffer_) {
      input_.read(bytes);
      return count;
    }
    const ByteSpan piece = input_.take(bytes.size());
    std::ranges::copy(piece, bytes.begin());
    return static_cast<int>(piece.size());
  }

  SourceCursor input_;
  const char* stb_buffer_ = nullptr;
  StbPool pool_;
};

const stbi_io_callbacks StbPass::callbacks = {
    .read = [](void* pass, char* target,
               int count) { return static_cast<StbPass*>(pass)->read(target, count); },
    .skip =
        [](void* pass, int count) {
          SourceCursor& input = static_cast<StbPass*>(pass)->input_;
          input.seek(input.offset() + count);
        },
    // It asks only in order to stop early.
    .eof = [](void*) { return 0; }};

class StbReader final : public WholeFrameReader {
public:
  StbReader(const Source& source, FileFormat format)
      : source_(source), title_(traits_of(format).title) {
    if (format == FileFormat::hdr) {
      gains_ = read_radiance_header(source, frame);
    } else {
      read_tga_header();
    }
    memory_bytes = 2 * frame.shape.bytes();
  }

private:
  void read_tga_header() {
    StbPass pass(source_);
    int width = 0;
    int height = 0;
    if (!stbi_info_from_callbacks(&StbPass::callbacks, &pass, &width, &height,
                                  &frame.shape.format.channels)) {
      throw Error("not an image in a format that texel reads");
    }
    frame.shape.size = checked_size(width, height);
    const bool right_to_left = (source_.read(17, 1)[0] & 0x10) != 0;
    frame.orientation = right_to_left ? 2 : 1;

    const Bytes start = source_.read(0, 2);
    if (start[0] > 0) {
      frame.parts.push_back(part_with("a comment", FilePart::Kind::metadata, Change::altered, 0,
                                      source_.read(18, start[0])));
    }
    if (start[1] != 0) {
      frame.parts.push_back({"its palette"});
    }
    // A footer starts with the offsets of two areas of metadata.
    constexpr std::size_t footer_bytes = 26;
    const Bytes footer = source_.size() > footer_bytes
                             ? source_.read(source_.size() - footer_bytes, footer_bytes)
                             : Bytes{};
    if (has_text(footer, 8, "TRUEVISION-XFILE") && little_endian(footer, 0, 8) != 0) {
      frame.parts.push_back({"an extension area", FilePart::Kind::metadata});
    }
  }

  void decode(MutableView pixels) override {
    StbPass pass(source_);
    Size size;
    const int channels = pixels.shape.format.channels;
    int stored_channels = 0;
    const auto load = [&](auto function) -> void* {
      return function(&StbPass::callbacks, &pass, &size.width, &size.height, &stored_channels,
                      channels);
    };
    void* data = pixels.shape.format.depth == Depth::f32 ? load(stbi_loadf_from_callbacks)
                                                         : load(stbi_load_from_callbacks);
    if (data == nullptr || size != pixels.shape.size) {
      throw_damaged(title_, data == nullptr ? stbi_failure_reason() : "its size is ambiguous");
    }
    copy_pixels(view_of(data, pixels.shape, pixels.shape.row_bytes()), pixels);
    for (int y = 0; y < size.height && gains_ != no_gains; ++y) {
      const auto row = samples_of<float>(pixels, y);
      for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] /= gains_[i % 3];
      }
    }
  }

  static constexpr std::array<float, 3> no_gains = {1, 1, 1};
  Source source_;
  std::string_view title_;
  std::array<float, 3> gains_ = no_gains;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat format) {
  return std::make_unique<StbReader>(source, format);
}

} // namespace texel
