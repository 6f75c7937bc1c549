#pragma once

#include "platform/files.hpp"

#include <functional>
#include <optional>
#include <string>

namespace texel::batch {

struct FoundFile {
  std::string path;
  std::string subfolder; ///< From the input folder down to the file; empty or ending in a slash.
  FileStatus status;     ///< It has an error if the file, or a folder, could not be read.
};

/// Visits `input`, or if it is a folder the images anywhere below it in order of name, leaving out
/// the folder `excluded`. Returns how many files it passed over as not images.
std::size_t walk_input(const std::string& input, std::optional<FileId> excluded,
                       const std::function<void(const FoundFile&)>& visit);

} // namespace texel::batch
