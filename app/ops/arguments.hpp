#pragma once

#include <texel/pipeline.hpp>

namespace texel {

// Each fills `numbers` from `argument`, or throws a UsageError that says what the argument needs.

void read_geometry(Operation& operation);    ///< Checks only: the sizes depend on the image.
void read_size(Operation& operation);        ///< width, height
void read_region(Operation& operation);      ///< x, y, width, height
void read_zoom(Operation& operation);        ///< factor, then pixels and share for x and for y
void read_flip(Operation& operation);        ///< 0 for horizontal, 1 for vertical
void read_matrix(Operation& operation);      ///< The six numbers of the inverse map.
void read_mask(Operation& operation);        ///< width, height, then the rows
void read_level(Operation& operation);       ///< 8-bit levels
void read_user_kernel(Operation& operation); ///< Its RADIUS, or `unbounded`. Also fills `source`.

} // namespace texel
