#include "platform/modules.hpp"
#include "codec/backend.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/png/png.hpp"
#include "codec/pnm.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

namespace texel {
namespace {

/// Modules stay loaded: their libraries keep threads and caches.
const Codec& module_codec(std::string_view name, FileFormat format) {
  static std::mutex mutex;
  static std::map<std::string_view, const Codec*> loaded;
  const std::lock_guard lock(mutex);
  const Codec*& codec = loaded[name];
  if (codec == nullptr) {
    codec = static_cast<const Codec*>(module_symbol(
        name, "texel_module_codec", fmt::format("the {} codec", traits_of(format).title)));
  }
  return *codec;
}

} // namespace

Quantiser load_quantiser() {
  static const Quantiser quantiser =
      *static_cast<const Quantiser*>(module_symbol("gif", "texel_module_quantiser", "--colours"));
  return quantiser;
}

const Codec& codec_for(FileFormat format) {
  static constexpr Codec jpeg{open_jpeg, create_jpeg};
  static constexpr Codec png{open_png, create_png};
  static constexpr Codec pnm{open_pnm, create_pnm};
  switch (format) {
  case FileFormat::jpeg:
    return jpeg;
  case FileFormat::png:
    return png;
  case FileFormat::pbm:
  case FileFormat::pgm:
  case FileFormat::ppm:
  case FileFormat::pnm:
    return pnm;
  case FileFormat::heic:
  case FileFormat::avif:
    return module_codec("heif", format);
  case FileFormat::tga:
  case FileFormat::hdr:
    return module_codec("stb", format);
  default:
    return module_codec(name_of(format), format);
  }
}

} // namespace texel
