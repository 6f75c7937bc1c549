#pragma once

#include "compute/opencl.hpp"

namespace texel {

/// Gives each of PoCL's threads a core of its own, where they are as many as a few cores.
///
/// PoCL wakes them all while the caller still holds a core, so Linux tends to queue two on another
/// and leave them there for milliseconds. On two cores that doubles the time of most calls.
void spread_driver_threads(const cl::Context& context, const cl::Device& device);

} // namespace texel
