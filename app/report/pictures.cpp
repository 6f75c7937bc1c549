#include "report/pictures.hpp"

#include "codec/codec.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

namespace texel::report {

Html picture(View pixels, std::string_view caption, int zoom) {
  const Html image = Html::trusted(fmt::format(
      R"(<img alt="{}" width="{}" src="data:image/png;base64,{}">)", Html(caption).markup(),
      pixels.shape.size.width * zoom, base64(encode_image(pixels, FileFormat::png))));
  return element("figure", image + element("figcaption", caption));
}

Html gallery(const Html& figures) { return element("div", figures, {{"class", "gallery"}}); }

} // namespace texel::report
