#pragma once

#include "platform/files.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace texel::batch {

struct FoundFile {
  std::string path;
  std::string subfolder; ///< From the input folder down to the file; empty or ending in a slash.
  FileStatus status;     ///< It has an error if the file, or a folder, could not be read.
  bool is_in_folder = false; ///< It was not named itself.
};

struct UnreadImage {
  std::string path;
  std::string_view kind; ///< "camera raw files"
};

/// The files in the input folders that are not converted.
struct PassedOver {
  std::vector<UnreadImage> unread_images;
  std::size_t not_images = 0;
};

/// Visits `input`, or if it is a folder the images anywhere below it in order of name, leaving out
/// the folder `excluded`.
void walk_input(const std::string& input, std::optional<FileId> excluded, PassedOver& passed_over,
                const std::function<void(const FoundFile&)>& visit);

} // namespace texel::batch
