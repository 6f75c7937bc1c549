#include "learn/sampler_formulas.hpp"

#include "learn/pixels.hpp"

namespace texel::learn {
namespace {

/// The pixel that an index stands for, or -1 for the border colour.
int addressed(int index, int size, cl_addressing_mode address) {
  const int folded = (index % (2 * size) + 2 * size) % (2 * size);
  switch (address) {
  case CL_ADDRESS_CLAMP:
    return index < 0 || index >= size ? -1 : index;
  case CL_ADDRESS_REPEAT:
    return folded % size;
  case CL_ADDRESS_MIRRORED_REPEAT:
    return std::min(folded, 2 * size - 1 - folded);
  default:
    return std::clamp(index, 0, size - 1);
  }
}

} // namespace

double nearest_read(View image, double x, double y, int channel, cl_addressing_mode address) {
  const int column = addressed(static_cast<int>(std::floor(x)), image.shape.size.width, address);
  const int row = addressed(static_cast<int>(std::floor(y)), image.shape.size.height, address);
  return column < 0 || row < 0 ? 0 : level_at(image, column, row, channel);
}

double linear_read(View image, double x, double y, int channel, cl_addressing_mode address) {
  const auto along_row = [&](double row) {
    return std::lerp(nearest_read(image, x - 0.5, row, channel, address),
                     nearest_read(image, x + 0.5, row, channel, address),
                     x - 0.5 - std::floor(x - 0.5));
  };
  return std::lerp(along_row(y - 0.5), along_row(y + 0.5), y - 0.5 - std::floor(y - 0.5));
}

} // namespace texel::learn
