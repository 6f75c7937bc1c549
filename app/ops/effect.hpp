#pragma once

#include "core/placement.hpp"

namespace texel {

/// What a pipeline does to an image, as far as that bears on the rest of its file.
struct Effect {
  Placement placement;
  bool only_moves = true;   ///< Every pixel of the result is a copy of one of the source.
  bool only_turns = true;   ///< And each of those is copied once: flips and quarter turns.
  bool per_pixel = true;    ///< Every pixel of the result depends on the one in its place alone.
  bool keeps_levels = true; ///< Two levels stay two, and sixteen stay sixteen.
  bool recolours = false;   ///< It makes colours that are no blend of the source's.
  bool measures = false;    ///< It spreads the source's own range over the result's.
};

Effect effect_of(const Pipeline& pipeline, Shape source);

} // namespace texel
