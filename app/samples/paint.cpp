#include "samples/paint.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <stb_easy_font.h>

namespace texel::samples {
namespace {

void put_pixel(MutableView target, int x, int y, Colour colour) {
  const Format format = target.shape.format;
  std::array<double, 4> parts = {colour.red, colour.green, colour.blue};
  if (format.bgr) {
    std::swap(parts[0], parts[2]);
  }
  parts.at(format.colours()) = colour.alpha;
  std::byte* pixel = target.row(y) + x * format.channels;
  for (int channel = 0; channel < format.channels; ++channel) {
    pixel[channel] = static_cast<std::byte>(std::lround(255 * std::clamp(parts[channel], 0., 1.)));
  }
}

/// The font reads past its table for any other character.
std::string printable_ascii(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return result;
}

} // namespace

Image paint(Size size, int channels, const std::function<Colour(double, double)>& colour_at) {
  Image image({size, {channels}});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      put_pixel(image.view(), x, y, colour_at(x + 0.5, y + 0.5));
    }
  }
  return image;
}

void fill(MutableView target, Rect area, Colour colour) {
  const int left = std::max(area.x, 0);
  const int top = std::max(area.y, 0);
  const int right = std::min(area.right(), target.shape.size.width);
  const int bottom = std::min(area.bottom(), target.shape.size.height);
  if (left >= right || top >= bottom) {
    return;
  }
  for (int x = left; x < right; ++x) {
    put_pixel(target, x, top, colour);
  }
  const MutableView rows = target.region({left, top, right - left, bottom - top});
  for (int y = 1; y < rows.shape.size.height; ++y) {
    std::memcpy(rows.row(y), rows.row(0), rows.shape.row_bytes());
  }
}

void draw_text(MutableView target, int x, int y, std::string_view text, int scale, Colour colour) {
  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  using Stroke = std::array<Corner, 4>;
  constexpr std::size_t most_strokes_per_letter = 16;

  std::string letters = printable_ascii(text);
  std::vector<Stroke> strokes(most_strokes_per_letter * letters.size());
  strokes.resize(stb_easy_font_print(0, 0, letters.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  const auto scaled = [scale](float length) { return static_cast<int>(length) * scale; };
  for (const Stroke& stroke : strokes) {
    const Corner& from = stroke[0];
    const Corner& to = stroke[2];
    fill(target,
         {x + scaled(from.x), y + scaled(from.y), scaled(to.x - from.x), scaled(to.y - from.y)},
         colour);
  }
}

int text_width(std::string_view text, int scale) {
  return stb_easy_font_width(printable_ascii(text).data()) * scale;
}

} // namespace texel::samples
