#pragma once

// What the OpenCL specification says that a sampler reads from 8-bit RGBA, at pixel coordinates.

#include "compute/opencl.hpp"

#include <texel/image.hpp>

namespace texel::learn {

double nearest_read(View image, double x, double y, int channel, cl_addressing_mode address);
double linear_read(View image, double x, double y, int channel, cl_addressing_mode address);

} // namespace texel::learn
