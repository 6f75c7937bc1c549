#include "view/font.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

namespace texel::view {
namespace {

constexpr unsigned char font_file[] = {
#embed TEXEL_FONT
};

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo parsed = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, font_file, 0);
    return info;
  }();
  return parsed;
}

/// Every letter is as wide as the next.
int letter_width(int height) {
  int advance = 0;
  stbtt_GetCodepointHMetrics(&font(), '0', &advance, nullptr);
  return static_cast<int>(std::lround(advance * stbtt_ScaleForPixelHeight(&font(), height)));
}

struct Glyph {
  Rect area; ///< From the top left of its place in the line.
  std::vector<unsigned char> cover;
};

const Glyph& glyph_of(int letter, int height) {
  thread_local std::map<std::pair<int, int>, Glyph> drawn;
  const auto [entry, is_new] = drawn.try_emplace({letter, height});
  Glyph& glyph = entry->second;
  if (is_new) {
    const float scale = stbtt_ScaleForPixelHeight(&font(), height);
    int ascent = 0;
    stbtt_GetFontVMetrics(&font(), &ascent, nullptr, nullptr);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointBitmapBox(&font(), letter, scale, scale, &left, &top, &right, &bottom);
    glyph.area = {left, top + static_cast<int>(std::lround(ascent * scale)), right - left,
                  bottom - top};
    glyph.cover.resize(glyph.area.size().pixels());
    stbtt_MakeCodepointBitmap(&font(), glyph.cover.data(), glyph.area.width, glyph.area.height,
                              glyph.area.width, scale, scale, letter);
  }
  return glyph;
}

std::u32string letters_of(std::string_view utf8) {
  std::u32string letters;
  for (const unsigned char byte : utf8) {
    const int leading_ones = std::countl_one(byte);
    if (leading_ones == 1 && !letters.empty()) {
      letters.back() = letters.back() << 6 | (byte & 0x3f);
    } else {
      letters.push_back(byte & (0x7f >> leading_ones));
    }
  }
  return letters;
}

} // namespace

void draw_text(MutableView target, int left, int top, std::string_view text, int height, Ink ink) {
  const Size size = target.shape.size;
  const int pitch = letter_width(height);
  for (const char32_t letter : letters_of(text)) {
    const auto& [area, cover] = glyph_of(static_cast<int>(letter & 0x1fffff), height);
    const int x0 = left + area.x;
    const int y0 = top + area.y;
    for (int y = std::max(y0, 0); y < std::min(y0 + area.height, size.height); ++y) {
      for (int x = std::max(x0, 0); x < std::min(x0 + area.width, size.width); ++x) {
        const int share = cover[(y - y0) * area.width + x - x0];
        for (int channel = 0; channel < 3; ++channel) {
          std::byte& level = target.row(y)[3 * x + channel];
          level = static_cast<std::byte>(
              (ink[channel] * share + std::to_integer<int>(level) * (255 - share)) / 255);
        }
      }
    }
    left += pitch;
  }
}

int text_width(std::string_view text, int height) {
  return static_cast<int>(letters_of(text).size()) * letter_width(height);
}

} // namespace texel::view
