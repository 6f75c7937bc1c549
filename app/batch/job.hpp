#pragma once

#include "batch/request.hpp"
#include "platform/files.hpp"

namespace texel::batch {

struct Output {
  std::string path;
  FileFormat format = FileFormat::png; ///< For Deep Zoom, that of the tiles.
  Pyramid pyramid = Pyramid::none;
  std::size_t pipeline = 0;  ///< Among the recipe's.
  std::optional<int> page{}; ///< The frame that it holds, if each has a file.
};

/// One input and the names of its outputs.
struct Job {
  std::string input;
  std::vector<Output> outputs; ///< For each page, then pipeline, then format.
  std::string error;           ///< Why it cannot be done, where planning could tell.
  FileVersion version;         ///< As planning found it.
  bool is_in_folder = false;   ///< It was not named itself.
  FileId id;                  ///< For planning only: other machines number their files differently.
  int replaced_output = -1;   ///< The index of the output that replaces the input, if one does.
  std::optional<Source> pipe; ///< What came through a pipe, which cannot be opened twice.
  std::vector<Pipeline> trimmed; ///< For its first frame, if they had to be measured for its names.

  bool is_replaced_by(std::size_t output) const {
    return static_cast<int>(output) == replaced_output;
  }
};

/// The input's decoder, at the frame that the recipe starts with.
Decoder open_decoder(const Job& job, const Recipe& recipe);

/// Whether its frames are played, and are not pages.
inline bool is_animation(const Decoder& decoder) { return decoder.frame().delay_ms != 0; }

/// Throws an Error that names `--max-pixels` if the frame, or an image that the pipeline makes of
/// one of this shape, is too large.
void check_pixels(const Decoder& decoder, const Pipeline& pipeline, Shape source,
                  const Recipe& recipe);

/// The pixel format in which the operations' result is written. Throws an Error if the file format
/// lacks the depth that was asked for.
Format stored_format(Format result, FileFormat format, const Recipe& recipe);

/// What turns a frame upright; no operation if it is so already.
Pipeline turning(int orientation);

/// The shape of a frame once its orientation is applied.
Shape upright_shape(const Frame& frame);

} // namespace texel::batch
