#pragma once

#include "codec/backend.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <fmt/core.h>

namespace texel {

/// Turns OpenEXR's exceptions into Errors that start with `what`.
template <typename Action> void call_openexr(std::string_view what, Action action) {
  try {
    action();
  } catch (const Iex::BaseExc& error) {
    throw Error(fmt::format("{}: {}", what, error.what()));
  }
}

inline std::vector<std::string> exr_channel_names(Format format) {
  std::vector<std::string> names = format.colours() == 1 ? std::vector<std::string>{"Y"}
                                                         : std::vector<std::string>{"R", "G", "B"};
  names.resize(format.channels, "A");
  return names;
}

/// One channel of floats, whose first pixel lies at `origin` in the file.
inline Imf::Slice exr_slice(View pixels, int channel, const Imath::V2i& origin) {
  const auto [width, height] = pixels.shape.size;
  return Imf::Slice::Make(Imf::FLOAT, pixels.data + channel * sizeof(float), origin, width, height,
                          pixels.shape.format.pixel_bytes(), pixels.stride);
}

} // namespace texel
