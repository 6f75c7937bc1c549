#pragma once

#include "compare/program/source.hpp"

#include <texel/pipeline.hpp>

#include <map>

namespace texel::compare {

/// What `compare --program` is asked, besides what any experiment is.
struct ProgramRequest {
  std::vector<ProgramFile> files{};
  std::vector<SweptDefine> macros{};
  std::map<std::string, std::string> arguments{}; ///< Of `--arg`, by name.
  /// Of `--work-groups`. A side is a number, or the name of one of the `macros`.
  std::vector<std::array<std::string, 2>> work_groups{};
  std::optional<int> channels{};
  std::optional<Depth> depth{};
  std::optional<double> tolerance{}; ///< In 8-bit levels.
  Pipeline pipeline{}; ///< Its settings make the samplers, and a resize gives the result's size.
};

} // namespace texel::compare
