#pragma once

#include "batch/layers.hpp"
#include "batch/name_template.hpp"
#include "codec/codec.hpp"

#include <texel/pipeline.hpp>
#include <texel/variant.hpp>

namespace texel::batch {

/// What is done to each image.
struct Recipe {
  std::vector<Pipeline> pipelines{1}; ///< One for each size of an input.
  Variant variant;
  bool exact = false; ///< libjpeg decodes every JPEG.
  std::optional<int> frame;
  std::int64_t max_pixels = DecodeOptions{}.max_pixels;
  std::optional<Depth> depth;
  bool is_black_and_white = false; ///< One bit deep.
  bool to_srgb = false;
  EncodeOptions encoding;
  std::optional<std::uint64_t> max_bytes; ///< Of each output.
  bool makes_pyramids = false;            ///< Of its TIFFs.
  std::optional<int> tile;                ///< The side of a pyramid's tiles.
  std::optional<int> tile_overlap;
  bool drops_metadata = false; ///< Even from a file that replaces its input.
  bool allows_loss = false;
  std::shared_ptr<Layers> layers = std::make_shared<Layers>(); ///< Of the pipelines.
};

enum class Pyramid : std::uint8_t { none, tiff, deep_zoom };

/// The kind of file that an output is.
struct Target {
  FileFormat format = FileFormat::png; ///< For Deep Zoom, that of the tiles.
  EncodeOptions encoding{};
  int frames = 1;
  bool transcodes = false; ///< The pixel data is copied as it is coded.
  Pyramid pyramid = Pyramid::none;
  bool is_memory = false; ///< It is no file, and holds plain pixels of any depth.

  bool holds_extras() const {
    return traits_of(format).has_extras && pyramid == Pyramid::none && !is_memory;
  }
};

/// What to do when an output is already there.
enum class Existing : std::uint8_t { fail, overwrite, skip, update };

/// Where the results go.
struct Destination {
  std::string path;                 ///< A folder, a file or `-`. Empty: beside each input.
  std::string format;               ///< As typed, such as "webp,jpg". Empty: the input's.
  std::optional<NameTemplate> name; ///< Unset: the input's stem and the format's extension.
  Existing existing = Existing::fail;
  bool in_place = false;               ///< An output may replace its own input.
  bool keeps_dates = false;            ///< Outputs take their input's.
  std::string tile_extension = "jpeg"; ///< For Deep Zoom.

  /// Whether it carries on from an earlier run, whose results may lie among the inputs.
  bool resumes() const { return existing == Existing::skip || existing == Existing::update; }
};

/// All that `texel convert` is asked to do.
struct Request {
  std::vector<std::string> inputs;
  bool inputs_from_list = false; ///< However few they are, they go into a folder.
  Destination destination;
  Recipe recipe;
  bool dry_run = false;
};

} // namespace texel::batch
