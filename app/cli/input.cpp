#include "cli/input.hpp"

#include "platform/files.hpp"

namespace texel::cli {

LoadedImage load_input(const std::string& path, const DecodeOptions& options) {
  return path == standard_stream ? load_image(open_input(path), options)
                                 : load_image(path, options);
}

Image upright_pixels(const Engine& engine, LoadedImage file) {
  if (file.frame.orientation == 1) {
    return std::move(file.image);
  }
  return engine.run(Pipeline().orient(file.frame.orientation), file.image.view());
}

} // namespace texel::cli
