#include "codec/codec.hpp"
#include "core/text.hpp"
#include "platform/naming_file.hpp"
#include "platform/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace texel {
namespace {

LoadedImage load_frame(Decoder decoder, const DecodeOptions& options) {
  check_single_frame(decoder, options.frame);
  decoder.seek(options.frame.value_or(0));
  check_limits(decoder, options, decoder.frame().shape.size.height);
  decoder.find_colour();
  if (options.to_srgb) {
    decoder.convert_to_srgb();
  }
  return {decoder.read_image(), decoder.frame(), decoder.format(), decoder.sequence()};
}

void encode_frame(Sink sink, View pixels, FileFormat format, const EncodeOptions& options,
                  const ColourSpace& colour) {
  Encoder encoder(std::move(sink), format, options);
  encoder.begin({.shape = pixels.shape, .colour = colour});
  encoder.write(pixels);
  encoder.finish();
}

} // namespace

void check_single_frame(const Decoder& decoder, std::optional<int> picked) {
  if (!picked && decoder.sequence().frames > 1) {
    throw Error(
        fmt::format("the file has {} frames; pick one with --frame", decoder.sequence().frames));
  }
}

void check_limits(const Decoder& decoder, const DecodeOptions& options, int rows) {
  const Shape shape = decoder.frame().shape;
  if (shape.size.pixels() > options.max_pixels) {
    throw Error(fmt::format("{} is more than the limit of {} pixels; raise --max-pixels",
                            to_string(shape.size), options.max_pixels));
  }
  check_memory(decoder.memory_bytes() + rows * shape.row_bytes(), options.max_bytes);
}

void check_memory(std::size_t bytes, std::size_t limit) {
  if (bytes > limit) {
    throw Error(fmt::format("needs {} of memory, and the limit is {}; raise it with --memory",
                            format_bytes(bytes), format_bytes(limit)));
  }
}

LoadedImage load_image(const std::filesystem::path& path, const DecodeOptions& options) {
  return naming_file(path, [&] { return load_frame(Decoder(path), options); });
}

LoadedImage load_image(const Source& source, const DecodeOptions& options,
                       const std::filesystem::path& name) {
  return load_frame(Decoder(source, name), options);
}

Bytes encode_image(View pixels, FileFormat format, const EncodeOptions& options,
                   const ColourSpace& colour) {
  Bytes bytes;
  encode_frame(Sink::to_bytes(bytes), pixels, format, options, colour);
  return bytes;
}

void save_image(const std::filesystem::path& path, View pixels, const EncodeOptions& options,
                const ColourSpace& colour) {
  naming_file(path, [&] {
    const auto format = format_of_extension(path);
    if (!format) {
      throw UsageError("the name must end in an image extension, such as .png");
    }
    OutputFile file(path.string(), Replace::yes);
    encode_frame(file.sink(), pixels, *format, options, colour);
    file.commit();
  });
}

} // namespace texel
