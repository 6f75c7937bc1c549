#include "codec/backend.hpp"
#include "codec/callback.hpp"
#include "codec/metadata.hpp"
#include "codec/samples.hpp"
#include "codec/stb/radiance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

namespace texel {
namespace {

/// RGBE has no sign, and its exponent has eight bits.
Image within_rgbe_range(View pixels) {
  Image copy = Image::copy_of(pixels);
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    for (float& sample : samples_of<float>(copy.view(), y)) {
      sample = sample > 0 ? std::min(sample, 1e38F) : 0;
    }
  }
  return copy;
}

class StbWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    if (frame.shape.bytes() > INT_MAX) {
      throw Error(fmt::format("{} is written with at most 2 GB of pixels; use another --format",
                              traits_of(setup.format).title));
    }
  }

private:
  void encode(View pixels) override {
    const auto collect = [](void* user, void* data, int count) {
      auto& self = *static_cast<StbWriter*>(user);
      self.output_error_.attempt([&] { append(self.output_, bytes_at(data, count)); });
    };
    const auto [width, height] = pixels.shape.size;
    const int channels = pixels.shape.format.channels;
    if (setup.format == FileFormat::hdr) {
      const Image clamped = within_rgbe_range(pixels);
      stbi_write_hdr_to_func(collect, this, width, height, channels,
                             samples_of<float>(clamped.view(), 0).data());
    } else {
      stbi_write_tga_to_func(collect, this, width, height, channels, pixels.data);
    }
    output_error_.rethrow();
    const bool is_hdr = setup.format == FileFormat::hdr;
    constexpr std::size_t tga_header_bytes = 18;
    const std::size_t rest = is_hdr ? text_of(output_).find("\n\n") + 2 : tga_header_bytes;
    if (is_hdr) {
      setup.sink.write(bytes_of(radiance_header_of(frame)));
    } else {
      const Bytes comment = joined_parts(frame, 0);
      output_[0] = comment.size();
      setup.sink.write(joined(text_of(output_).substr(0, rest), comment));
    }
    setup.sink.write(ByteSpan(output_).subspan(rest));
  }

  Bytes output_;
  CallbackError output_error_;
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<StbWriter>(std::move(setup));
}

} // namespace texel
