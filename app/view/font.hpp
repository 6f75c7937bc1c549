#pragma once

// Smooth text in DejaVu Sans Mono, which the build embeds.

#include <texel/image.hpp>

#include <array>
#include <string_view>

namespace texel::view {

using Ink = std::array<std::uint8_t, 3>;

/// One line of UTF-8 on 8-bit RGB, `height` pixels from the top of its letters to the bottom of
/// their tails. Whatever lies outside the target is left out.
void draw_text(MutableView target, int left, int top, std::string_view text, int height, Ink ink);

int text_width(std::string_view text, int height);

} // namespace texel::view
