#pragma once

// Drawing on 8-bit images, for samples and captions.

#include <texel/pipeline.hpp>

#include <functional>
#include <string_view>

namespace texel::samples {

/// An 8-bit image whose pixels have the colour that `colour_at` gives for their centre.
Image paint(Size size, int channels, const std::function<Colour(double x, double y)>& colour_at);

/// Whatever lies outside the target is left out, here and in `draw_text`.
void fill(MutableView target, Rect area, Colour colour);

/// From one line of text to the next, at scale 1.
constexpr int line_height = 12;

/// One line in a pixel font. Characters other than printable ASCII come out as `?`.
void draw_text(MutableView target, int x, int y, std::string_view text, int scale, Colour colour);
int text_width(std::string_view text, int scale);

} // namespace texel::samples
