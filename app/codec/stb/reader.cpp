// stb_image reads zeros past the end of a file, and can then loop for ever. So its input throws
// there instead, and its memory comes from a pool that outlives the exception.

#include "codec/backend.hpp"
#include "codec/samples.hpp"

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
      read_hdr_header();
    } else {
      read_tga_header();
    }
    memory_bytes = 2 * frame.shape.bytes();
  }

private:
  /// stb_image's own probe cannot go back past its first 128 bytes, and allows any size.
  void read_hdr_header() {
    const std::string head(text_of(source_.head(64 << 10)));
    const std::size_t blank_line = head.find("\n\n");
    if (blank_line == std::string::npos) {
      throw_truncated();
    }
    const char* text = head.c_str() + blank_line + 2;
    char* rest = nullptr;
    const bool top_down = std::string_view(text).starts_with("-Y ");
    const long long height = top_down ? std::strtoll(text + 3, &rest, 10) : 0;
    if (!top_down || !std::string_view(rest).starts_with(" +X ")) {
      throw Error("a Radiance HDR whose rows do not run from the top left is not supported");
    }
    frame.shape = {checked_size(std::strtoll(rest + 4, nullptr, 10), height), {3, Depth::f32}};
  }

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
  }

  Source source_;
  std::string_view title_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat format) {
  return std::make_unique<StbReader>(source, format);
}

} // namespace texel
