#pragma once

#include "batch/request.hpp"
#include "platform/files.hpp"

namespace texel::batch {

/// One input and the names of its outputs.
struct Job {
  std::string input;
  std::vector<std::string> outputs; ///< One for each of the recipe's pipelines.
  std::string error;                ///< Why it cannot be done, where planning could tell.
  std::uint64_t bytes = 0;
  FileId id; ///< For planning only: other machines number their files differently.
  FileFormat format = FileFormat::png; ///< Of the outputs.
  int replaced_output = -1;   ///< The index of the output that replaces the input, if one does.
  std::optional<Source> pipe; ///< What came through a pipe, which cannot be opened twice.
};

/// The input's decoder, at the frame that the recipe starts with.
Decoder open_decoder(const Job& job, const Recipe& recipe);

/// The shape of a frame once its orientation is applied.
Shape upright_shape(const Frame& frame);

} // namespace texel::batch
