#include "batch/route.hpp"
#include "ops/lowering.hpp"
#include "platform/naming_file.hpp"
#include "platform/output_file.hpp"

#include <texel/io.hpp>

namespace texel {
namespace {

void encode_to(Sink sink, FileFormat format, View pixels, const SaveOptions& options) {
  check_view(pixels, "image");
  const batch::Target target{
      format, {.quality = options.quality, .lossless = options.lossless, .effort = options.effort}};
  check_options(format, target.encoding);
  check_fits(format, pixels.shape.size);

  const bool is_blue_first = std::exchange(pixels.shape.format.bgr, false);
  const bool linearises = traits_of(format).is_linear && !options.keep_colours;
  const batch::Route route(is_blue_first ? pipeline_of(op::SwapRedBlue{}) : Pipeline(),
                           {.shape = pixels.shape}, target, {},
                           linearises ? batch::Recoding::linearise : batch::Recoding::none);
  const Image converted =
      route.pipeline().empty() ? Image() : default_engine().run(route.pipeline(), pixels);

  Encoder encoder(std::move(sink), format, target.encoding);
  encoder.begin(route.result());
  encoder.write(route.pipeline().empty() ? pixels : converted.view());
  encoder.finish();
}

} // namespace

void save(const std::filesystem::path& path, View pixels, const SaveOptions& options) {
  naming_file(path, [&] {
    const auto format = format_of_extension(path);
    if (!format) {
      throw UsageError("the name must end in an image extension, such as .png");
    }
    if (!options.overwrite && file_status(path).exists()) {
      throw Error("it exists; set overwrite to replace it");
    }
    OutputFile file(path, options.overwrite ? Replace::yes : Replace::never);
    encode_to(file.sink(), *format, pixels, options);
    file.commit();
  });
}

std::vector<std::uint8_t> encode(std::string_view format, View pixels, const SaveOptions& options) {
  Bytes bytes;
  encode_to(Sink::to_bytes(bytes), parse_file_format(format), pixels, options);
  return bytes;
}

} // namespace texel
