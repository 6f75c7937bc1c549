#pragma once

// GeoTIFF's tags, which say where on the earth each pixel lies.

#include "codec/tags.hpp"
#include "core/placement.hpp"

namespace texel {

bool is_position_tag(std::uint16_t id);

/// Makes the source's tags true of a result whose points map to the source's by `to_source`.
void move_position(std::vector<Field>& fields, const Affine& to_source);

} // namespace texel
