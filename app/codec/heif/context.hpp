#pragma once

#include "codec/backend.hpp"

#include <libheif/heif.h>

#include <fmt/core.h>

namespace texel {

using HeifContext = Owned<heif_context, heif_context_free>;
using HeifHandle = Owned<heif_image_handle, heif_image_handle_release>;
using HeifImage = Owned<heif_image, heif_image_release>;
using HeifNclx = Owned<heif_color_profile_nclx, heif_nclx_color_profile_free>;

inline void check_heif(heif_error error) {
  if (error.code == heif_error_Ok) {
    return;
  }
  if (error.subcode == heif_suberror_End_of_data) {
    throw_truncated();
  }
  const bool lacks_codec = error.subcode == heif_suberror_Unsupported_codec ||
                           error.code == heif_error_Plugin_loading_error;
  if (lacks_codec) {
    throw Error(fmt::format("libheif: {}; install the libheif-plugin package for this format",
                            error.message));
  }
  constexpr std::uint32_t version_1_19 = 0x01130000;
  if (heif_get_version_number() < version_1_19 && error.code != heif_error_Encoder_plugin_error) {
    throw Error(fmt::format("libheif {} is too old for many of today's files, and says: {}; "
                            "build texel with libheif 1.19 or later",
                            heif_get_version(), error.message));
  }
  throw Error(fmt::format("libheif: {}", error.message));
}

inline HeifContext new_heif_context() {
  static const heif_error loading_plugins = heif_init(nullptr);
  check_heif(loading_plugins);
  return HeifContext(heif_context_alloc());
}

/// libheif's interleaved layouts. Those of 16 bits hold 10 or 12 in their low end.
inline heif_chroma heif_layout(Format format) {
  if (format.depth == Depth::u8) {
    return format.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
  }
  return format.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_LE
                            : heif_chroma_interleaved_RRGGBB_LE;
}

} // namespace texel
