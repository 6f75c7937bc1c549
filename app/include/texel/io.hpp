#pragma once

// Image files, with the formats, colour handling and limits of the `texel` program. Link texel::io.
//
// Pixels in memory are upright and in sRGB, at any depth. An Error's message starts with the name
// of the file that caused it.

#include <texel/texel.hpp>

#include <filesystem>

namespace texel {

/// Started on first use, on the device that `find_device()` gives.
const Engine& default_engine();

/// As `Pipeline::parse`, but it also reads the images that options such as `--overlay` name.
Pipeline parse_pipeline(std::string_view text);
/// The LayerLoader that does that.
Layer load_layer(const std::string& path);

struct LoadOptions {
  std::optional<int> frame{};   ///< Counted from 0. Unset: a file of several frames is an error.
  std::optional<Depth> depth{}; ///< Unset: the file's own.
  bool keep_colours = false;    ///< Gives the file's own values, whatever its colour space.
  bool allow_loss = false;      ///< Drops channels besides colour and alpha, instead of refusing.
  std::int64_t max_pixels = std::int64_t{1} << 30;
};

/// Decodes a file and runs the pipeline on it. A huge one is streamed, so only the result is held.
Image load(const Engine& engine, const std::filesystem::path& path, const Pipeline& pipeline = {},
           const LoadOptions& options = {});
/// The same for a file's bytes.
Image decode(const Engine& engine, std::span<const std::byte> file, const Pipeline& pipeline = {},
             const LoadOptions& options = {});

/// What a batch throws once its progress callback has returned false.
class Cancelled : public Error {
public:
  Cancelled() : Error("cancelled") {}
};

/// Called after each file, by one thread at a time, of which the caller's is one. If it returns
/// false or throws, the files in hand are finished and no other is started.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

/// Images of one shape, one after another in memory.
struct ImageStack {
  Shape shape;
  std::size_t count = 0;
  std::shared_ptr<std::byte> pixels;

  MutableView operator[](std::size_t index) const {
    return {pixels.get() + index * shape.bytes(), shape};
  }
};

/// Loads the files on all cores. The pipeline must give them all one shape.
ImageStack load_batch(const Engine& engine, std::span<const std::filesystem::path> paths,
                      const Pipeline& pipeline = {}, const LoadOptions& options = {},
                      const Progress& progress = {});

struct SaveOptions {
  std::optional<int> quality{}; ///< 1 to 100, for the lossy formats.
  std::optional<int> effort{};  ///< 1 (fastest) to 9 (smallest).
  bool lossless = false;
  bool keep_colours = false; ///< Writes the values as they are, even to a format of linear light.
  bool overwrite = false;
};

/// Writes the format that the extension names, whole or not at all. The default engine changes the
/// depth or the channels if the format needs that.
void save(const std::filesystem::path& path, View pixels, const SaveOptions& options = {});
inline void save(const std::filesystem::path& path, const Image& image,
                 const SaveOptions& options = {}) {
  save(path, image.view(), options);
}
/// The bytes of such a file, in a format such as "webp".
std::vector<std::uint8_t> encode(std::string_view format, View pixels,
                                 const SaveOptions& options = {});

/// What became of one output of a batch.
struct Outcome {
  std::string input;
  std::string output; ///< Empty if the input failed before its outputs could be named.
  std::string status; ///< "ok", "planned", "unchanged", "skipped" or "failed".
  std::string error;
  Size size;
  std::uint64_t bytes = 0;
};

/// Does what `texel convert INPUTS -o OUTPUT OPTIONS` does, with the pipeline before any operations
/// among the options. A file that fails does not stop the others, so look at each outcome's status.
/// The outcomes are sorted by input.
std::vector<Outcome> convert(const Engine& engine, std::span<const std::filesystem::path> inputs,
                             const std::filesystem::path& output, std::string_view options = {},
                             const Pipeline& pipeline = {}, const Progress& progress = {});

} // namespace texel
