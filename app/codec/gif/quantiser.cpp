#include "codec/gif/quantiser.hpp"

#include "codec/backend.hpp"
#include "codec/samples.hpp"

#include <libimagequant.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace texel {

std::optional<IndexedImage> index_exactly(View pixels) {
  IndexedImage image{{}, Image({pixels.shape.size, {1}})};
  std::unordered_map<std::uint32_t, std::uint8_t> known;
  auto last = known.end();
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    std::uint8_t* index = samples_of(image.indices.view(), y).data();
    for (const std::uint32_t colour : samples_of<std::uint32_t>(pixels, y)) {
      if (last == known.end() || last->first != colour) {
        last = known.try_emplace(colour, known.size()).first;
        if (known.size() > 256) {
          return std::nullopt;
        }
      }
      *index++ = last->second;
    }
  }
  image.palette.resize(known.size());
  for (const auto& [colour, index] : known) {
    image.palette[index] = std::bit_cast<Palette::value_type>(colour);
  }
  return image;
}

IndexedImage quantise(View pixels, int colours, int effort) {
  const auto [width, height] = pixels.shape.size;
  IndexedImage image{{}, Image({pixels.shape.size, {1}})};
  const Owned<liq_attr, liq_attr_destroy> settings(liq_attr_create());
  liq_set_speed(settings.get(), 11 - effort);
  liq_set_max_colors(settings.get(), colours);
  std::vector<void*> rows(height);
  for (int y = 0; y < height; ++y) {
    rows[y] = const_cast<std::byte*>(pixels.row(y));
  }
  const Owned<liq_image, liq_image_destroy> source(
      liq_image_create_rgba_rows(settings.get(), rows.data(), width, height, 0));
  liq_result* chosen = nullptr;
  if (!source || liq_image_quantize(source.get(), settings.get(), &chosen) != LIQ_OK) {
    throw std::bad_alloc();
  }
  const Owned<liq_result, liq_result_destroy> owner(chosen);
  liq_set_dithering_level(chosen, 1);
  if (liq_write_remapped_image(chosen, source.get(), image.indices.view().data,
                               image.indices.shape().bytes()) != LIQ_OK) {
    throw std::bad_alloc();
  }
  const liq_palette& palette = *liq_get_palette(chosen);
  for (const liq_color colour : std::span(palette.entries, palette.count)) {
    image.palette.push_back({colour.r, colour.g, colour.b, 255});
  }

  // The library only comes near to alpha, and GIF has just one transparent index.
  const auto clearest = std::ranges::min_element(palette.entries, palette.entries + palette.count,
                                                 {}, &liq_color::a) -
                        palette.entries;
  for (int y = 0; y < height; ++y) {
    const auto row = samples_of<std::uint32_t>(pixels, y);
    for (int x = 0; x < width; ++x) {
      if (row[x] == 0) {
        samples_of(image.indices.view(), y)[x] = clearest;
        image.palette[clearest] = {};
      }
    }
  }
  return image;
}

double error_of(const IndexedImage& image, View pixels) {
  std::int64_t squares = 0;
  std::int64_t count = 0;
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    const std::uint8_t* pixel = samples_of(pixels, y).data();
    for (const std::uint8_t index : samples_of(image.indices.view(), y)) {
      for (int c = 0; c < 4; ++c) {
        const int error = pixel[c] - image.palette[index][c];
        squares += error * error;
      }
      count += pixel[3] != 0 ? 1 : 0;
      pixel += 4;
    }
  }
  return static_cast<double>(squares) / std::max<std::int64_t>(count, 1);
}

} // namespace texel
