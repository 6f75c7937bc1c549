#include "report/pictures.hpp"

#include "codec/codec.hpp"

#include <fmt/core.h>

namespace texel::report {
namespace {

std::string base64(ByteSpan bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= std::uint32_t{bytes[start + i]} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= count ? digits[(group >> (18 - 6 * i)) % 64] : '=';
    }
  }
  return text;
}

} // namespace

Html picture(View pixels, std::string_view caption, int zoom) {
  const Html image = Html::trusted(fmt::format(
      R"(<img alt="{}" width="{}" src="data:image/png;base64,{}">)", Html(caption).markup(),
      pixels.shape.size.width * zoom, base64(encode_image(pixels, FileFormat::png))));
  return element("figure", image + element("figcaption", caption));
}

Html gallery(const Html& figures) { return element("div", figures, {{"class", "gallery"}}); }

} // namespace texel::report
