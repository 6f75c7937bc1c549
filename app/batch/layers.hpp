#pragma once

#include "codec/codec.hpp"

#include <list>
#include <map>
#include <mutex>

namespace texel::batch {

/// The files of a command's overlays and masks. Each is decoded once, and an overlay is converted
/// once for each colour space.
class Layers {
public:
  explicit Layers(DecodeOptions limits = {}) : limits_(limits) {
    limits_.frame = 0;
    limits_.to_srgb = false;
  }

  /// Throws a UsageError for a file that cannot be read.
  Pipeline parse(std::span<const std::string> words);
  /// With its overlays in this colour space; one that `parse` did not read is sRGB. Threads may
  /// share it.
  Pipeline for_colour_space(const Pipeline& pipeline, const ColourSpace& colour);

private:
  struct File {
    ColourSpace colour;
    Layer layer;
    std::list<std::pair<ColourSpace, Layer>> converted{}; ///< The latest first.
  };

  DecodeOptions limits_;
  std::mutex mutex_;
  std::map<std::string, Layer> named_;
  std::map<std::shared_ptr<const Image>, File> files_;
};

} // namespace texel::batch
