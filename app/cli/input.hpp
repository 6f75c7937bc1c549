#pragma once

#include "codec/codec.hpp"

#include <texel/engine.hpp>

namespace texel::cli {

/// `load_image` for a name on the command line, where `-` is stdin.
LoadedImage load_input(const std::string& path, const DecodeOptions& options);

/// The pixels as a viewer shows them.
Image upright_pixels(const Engine& engine, LoadedImage file);

} // namespace texel::cli
