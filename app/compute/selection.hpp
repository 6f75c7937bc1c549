// The two steps of `find_device`.
#pragma once

#include <texel/device.hpp>

namespace texel {

/// In lower case, with `TEXEL_DEVICE` or `auto` in place of an empty one.
std::string selector_in_force(const std::string& selector);

/// The best of those that match a selector in force. Throws a NoDeviceError.
Device best_device(const std::vector<Device>& devices, const std::string& wanted);

} // namespace texel
