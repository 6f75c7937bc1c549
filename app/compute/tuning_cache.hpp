#pragma once

#include "plan/tuning.hpp"

#include <texel/device.hpp>

namespace texel {

/// The device's file in TEXEL_CACHE_DIR, or else in the user's cache folder. Empty if the user has
/// no such folder.
std::string tuning_path(const Device& device);

/// What that file holds. Its first line ties the rest to this device, driver and version of texel.
std::string tuning_file_text(const Device& device, const Tuning& tuning);

/// Empty if the file is missing, stale or damaged.
Tuning load_tuning(const Device& device);

} // namespace texel
