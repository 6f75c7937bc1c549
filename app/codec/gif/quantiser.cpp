#include "codec/gif/quantiser.hpp"

#include "codec/backend.hpp"
#include "codec/palette.hpp"
#include "codec/samples.hpp"

#include <libimagequant.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace texel {
namespace {

/// Colours that differ by little share a cell, and are counted and looked up together.
constexpr int cell_bits = 6;
constexpr std::size_t colour_cells = 1 << 3 * cell_bits;

template <typename Levels> int cell_of(const Levels& colour) {
  constexpr int rest = 8 - cell_bits;
  return (colour[0] >> rest) << 2 * cell_bits | (colour[1] >> rest) << cell_bits |
         colour[2] >> rest;
}

/// The mean colour and the count of each cell that has opaque pixels.
std::vector<liq_histogram_entry> histogram_of(View pixels) {
  std::vector<std::array<std::uint64_t, 4>> sums;
  std::vector<int> sum_of_cell(colour_cells, -1);
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    for (const Palette::value_type& pixel : samples_of<Palette::value_type>(pixels, y)) {
      if (pixel[3] == 0) {
        continue;
      }
      int& sum = sum_of_cell[cell_of(pixel)];
      if (sum < 0) {
        sum = static_cast<int>(sums.size());
        sums.emplace_back();
      }
      std::ranges::transform(sums[sum], pixel, sums[sum].begin(), std::plus());
    }
  }
  std::vector<liq_histogram_entry> histogram;
  for (const auto& sum : sums) {
    const std::uint64_t count = sum[3] / 255;
    const auto mean = [&](int c) {
      return static_cast<std::uint8_t>((sum[c] + count / 2) / count);
    };
    histogram.push_back({{mean(0), mean(1), mean(2), 255}, static_cast<unsigned>(count)});
  }
  return histogram;
}

Palette palette_of(liq_result* chosen) {
  const liq_palette& entries = *liq_get_palette(chosen);
  Palette palette;
  for (const liq_color colour : std::span(entries.entries, entries.count)) {
    palette.push_back({colour.r, colour.g, colour.b, colour.a});
  }
  return palette;
}

Palette opaque_palette(View pixels, int colours) {
  const std::vector<liq_histogram_entry> counted = histogram_of(pixels);
  const Owned<liq_attr, liq_attr_destroy> settings(liq_attr_create());
  liq_set_speed(settings.get(), 7); // The fastest that does not round the colours first.
  liq_set_max_colors(settings.get(), std::max(colours, 2));
  const Owned<liq_histogram, liq_histogram_destroy> histogram(liq_histogram_create(settings.get()));
  liq_result* chosen = nullptr;
  if (liq_histogram_add_colors(histogram.get(), settings.get(), counted.data(),
                               static_cast<int>(counted.size()), 0) != LIQ_OK ||
      liq_histogram_quantize(histogram.get(), settings.get(), &chosen) != LIQ_OK) {
    throw std::bad_alloc();
  }
  const Owned<liq_result, liq_result_destroy> owner(chosen);
  Palette palette = palette_of(chosen);
  // The library gives no fewer than two.
  palette.resize(std::min<std::size_t>(palette.size(), colours));
  for (Palette::value_type& entry : palette) {
    entry[3] = 255;
  }
  return palette;
}

/// Floyd-Steinberg, with errors in sixteenths of a level. The library's own searches the palette
/// for every pixel, which doubles the time of a batch. A transparent pixel gets the index after
/// the palette's last.
void dither(View pixels, IndexedImage& image) {
  using Errors = std::array<int, 3>;
  const auto [width, height] = pixels.shape.size;
  const PaletteSearch search(image.palette);
  std::vector<std::int16_t> index_of_cell(colour_cells, -1);
  std::vector<Errors> errors(width + 2);
  std::vector<Errors> below(width + 2);
  for (int y = 0; y < height; ++y) {
    const auto row = samples_of<Palette::value_type>(pixels, y);
    const auto indices = samples_of(image.indices.view(), y);
    for (int x = 0; x < width; ++x) {
      if (row[x][3] == 0) {
        indices[x] = image.palette.size();
        continue;
      }
      Palette::value_type wanted = row[x];
      for (int c = 0; c < 3; ++c) {
        wanted[c] = std::clamp(wanted[c] + ((errors[x + 1][c] + 8) >> 4), 0, 255);
      }
      std::int16_t& index = index_of_cell[cell_of(wanted)];
      index = index < 0 ? search.nearest(wanted) : index;
      indices[x] = index;
      for (int c = 0; c < 3; ++c) {
        // An error that no colour can pay back would grow into a streak.
        const int error = std::clamp(wanted[c] - image.palette[index][c], -24, 24);
        errors[x + 2][c] += 7 * error;
        below[x][c] += 3 * error;
        below[x + 1][c] += 5 * error;
        below[x + 2][c] += error;
      }
    }
    errors.swap(below);
    std::ranges::fill(below, Errors{});
  }
}

IndexedImage index_with_alpha(View pixels, int colours) {
  const auto [width, height] = pixels.shape.size;
  Image rgba({{width, height}, {4}});
  std::ranges::fill_n(rgba.view().data, rgba.shape().bytes(), std::byte{255});
  for (int c = 0; c < pixels.shape.format.channels; ++c) {
    copy_channel(pixels, c, rgba.view(), c);
  }
  if (std::optional<IndexedImage> exact = index_exactly(rgba.view(), colours)) {
    return std::move(*exact);
  }
  const Owned<liq_attr, liq_attr_destroy> settings(liq_attr_create());
  liq_set_max_colors(settings.get(), colours);
  const Owned<liq_image, liq_image_destroy> image(
      liq_image_create_rgba(settings.get(), rgba.view().data, width, height, 0));
  liq_result* chosen = nullptr;
  Image indices({{width, height}, {1}});
  const bool is_chosen =
      image && liq_image_quantize(image.get(), settings.get(), &chosen) == LIQ_OK;
  const Owned<liq_result, liq_result_destroy> owner(chosen);
  if (!is_chosen || liq_set_dithering_level(chosen, 1) != LIQ_OK ||
      liq_write_remapped_image(chosen, image.get(), indices.view().data, indices.shape().bytes()) !=
          LIQ_OK) {
    throw Error("the image is too large for --colours");
  }
  return {palette_of(chosen), std::move(indices)};
}

} // namespace

extern "C" [[gnu::visibility("default")]] const Quantiser texel_module_quantiser = index_with_alpha;

std::optional<IndexedImage> index_exactly(View pixels, int colours) {
  IndexedImage image{{}, Image({pixels.shape.size, {1}})};
  std::unordered_map<std::uint32_t, std::uint8_t> known;
  auto last = known.end();
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    std::uint8_t* index = samples_of(image.indices.view(), y).data();
    for (const std::uint32_t colour : samples_of<std::uint32_t>(pixels, y)) {
      if (last == known.end() || last->first != colour) {
        last = known.try_emplace(colour, known.size()).first;
        if (std::ssize(known) > colours) {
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

IndexedImage quantise(View pixels, int colours) {
  const auto [width, height] = pixels.shape.size;
  bool has_transparency = false;
  for (int y = 0; y < height; ++y) {
    has_transparency |= std::ranges::count(samples_of<std::uint32_t>(pixels, y), 0U) > 0;
  }
  IndexedImage image{opaque_palette(pixels, colours - (has_transparency ? 1 : 0)),
                     Image({{width, height}, {1}})};
  dither(pixels, image);
  if (has_transparency) {
    image.palette.emplace_back();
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
