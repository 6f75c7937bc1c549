// The steps of `find_device`.
#pragma once

#include <texel/device.hpp>

namespace texel {

/// In lower case, with `TEXEL_DEVICE` or `auto` in place of an empty one.
std::string selector_in_force(const std::string& selector);

/// The best of those that match a selector in force. Throws a NoDeviceError.
Device best_device(const std::vector<Device>& devices, const std::string& wanted);

/// Whether a process that this one was forked from started the drivers, whose threads are then
/// gone.
bool is_forked_from_drivers();
/// Throws a NoDeviceError if so, since any call of theirs could hang.
void check_not_forked();

} // namespace texel
