#pragma once

#include "batch/layers.hpp"
#include "batch/name_template.hpp"
#include "codec/codec.hpp"

#include <texel/pipeline.hpp>
#include <texel/variant.hpp>

namespace texel::batch {

/// What is done to each image.
struct Recipe {
  std::vector<Pipeline> pipelines{1}; ///< One for each output of an input.
  Variant variant;
  bool exact = false; ///< libjpeg decodes every JPEG.
  std::optional<int> frame;
  std::int64_t max_pixels = LoadOptions{}.max_pixels;
  std::optional<Depth> depth;
  bool is_black_and_white = false; ///< One bit deep.
  bool to_srgb = false;
  EncodeOptions encoding;
  bool drops_metadata = false; ///< Even from a file that replaces its input.
  bool allows_loss = false;
  std::shared_ptr<Layers> layers = std::make_shared<Layers>(); ///< Of the pipelines.
};

/// The kind of file that one decode of an input is for.
struct Target {
  FileFormat format = FileFormat::png;
  EncodeOptions encoding{};
  int frames = 1;
  bool transcodes = false; ///< The pixel data is copied as it is coded.
};

/// What to do when an output is already there.
enum class Existing : std::uint8_t { fail, overwrite, skip };

/// Where the results go.
struct Destination {
  std::string path;                 ///< A folder, a file or `-`. Empty: beside each input.
  std::string format;               ///< As typed, such as "tif". Empty: the input's.
  std::optional<NameTemplate> name; ///< Unset: the input's stem and the format's extension.
  Existing existing = Existing::fail;
  bool in_place = false; ///< An output may replace its own input.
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
