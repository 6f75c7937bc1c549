#pragma once

// A Deep Zoom pyramid: NAME.dzi, and NAME_files/LEVEL/COLUMN_ROW.jpeg.

#include "batch/recipient.hpp"

namespace texel::batch {

bool names_deep_zoom(const std::filesystem::path& path);
/// NAME_files for NAME.dzi.
std::string tile_folder_of(const std::string& path);

/// Throws an Error if the pyramid's folder is there and may not be replaced, or holds anything but
/// tiles.
void check_tile_folder(const std::string& path, Replace replace);

std::unique_ptr<Recipient> open_deep_zoom(const Delivery& delivery, const Target& target,
                                          const Context& context);

} // namespace texel::batch
