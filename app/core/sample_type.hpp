#pragma once

#include <texel/image.hpp>

namespace texel {

/// Calls `action` with a zero of the depth's sample type.
template <typename Action> void with_sample_type(Depth depth, Action action) {
  if (depth == Depth::u8) {
    action(std::uint8_t{});
  } else if (depth == Depth::u16) {
    action(std::uint16_t{});
  } else {
    action(float{});
  }
}

} // namespace texel
