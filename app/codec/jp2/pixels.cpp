#include "codec/jp2/pixels.hpp"

#include "codec/samples.hpp"

namespace texel {
namespace {

/// The sample of a channel that covers this pixel of a row or column.
std::size_t jp2_sample_index(std::size_t pixel, std::size_t step, std::size_t samples) {
  return std::min(pixel / step, samples - 1);
}

template <typename Sample>
void copy_jp2_channel(const opj_image_comp_t& plane, int channel, MutableView pixels) {
  const auto [size, format] = pixels.shape;
  const int largest = (1 << plane.prec) - 1;
  const int lowest = plane.sgnd != 0 ? -(largest + 1) / 2 : 0;
  std::vector<Sample> levels(largest + 1);
  for (int value = 0; value <= largest; ++value) {
    levels[value] = rescaled(value, largest, std::numeric_limits<Sample>::max());
  }
  std::vector<std::size_t> columns(size.width);
  for (int x = 0; x < size.width; ++x) {
    columns[x] = jp2_sample_index(x, plane.dx, plane.w);
  }
  for (int y = 0; y < size.height; ++y) {
    const OPJ_INT32* source = plane.data + jp2_sample_index(y, plane.dy, plane.h) * plane.w;
    const auto row = samples_of<Sample>(pixels, y);
    for (std::size_t x = 0; x < columns.size(); ++x) {
      row[x * format.channels + channel] =
          levels[std::clamp(source[columns[x]], lowest, lowest + largest) - lowest];
    }
  }
}

} // namespace

Jp2Image jp2_image_of(View pixels, const std::vector<Image>& extras, const Coding& coding) {
  const Size size = pixels.shape.size;
  const Format format = pixels.shape.format;
  const auto white = static_cast<std::uint32_t>(white_level(format.depth));
  const std::uint32_t maximum = coding.maximum != 0 ? coding.maximum : white;
  opj_image_cmptparm_t plane{};
  plane.dx = plane.dy = 1;
  plane.w = size.width;
  plane.h = size.height;
  plane.prec = std::bit_width(maximum);
  plane.sgnd = coding.dialect.is_signed ? 1 : 0;
  std::vector planes(format.channels + extras.size(), plane);
  Jp2Image image(jp2_allocated(opj_image_create(
      planes.size(), planes.data(), format.colours() == 1 ? OPJ_CLRSPC_GRAY : OPJ_CLRSPC_SRGB)));
  image->x1 = size.width;
  image->y1 = size.height;
  image->comps[format.channels - 1].alpha = format.has_alpha() ? 1 : 0;
  const int lowest = coding.dialect.is_signed ? -static_cast<int>(maximum / 2 + 1) : 0;
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    for (int c = 0; c < std::ssize(planes); ++c) {
      const View from = c < format.channels ? pixels : extras[c - format.channels].view();
      OPJ_INT32* target = image->comps[c].data;
      for (int y = 0; y < size.height; ++y) {
        const auto row = samples_of<Sample>(from, y);
        for (std::size_t i = c < format.channels ? c : 0; i < row.size();
             i += from.shape.format.channels) {
          const auto sample = static_cast<std::uint32_t>(row[i]);
          *target++ = lowest + static_cast<int>(
                                   maximum == white ? sample : rescaled(sample, white, maximum));
        }
      }
    }
  });
  return image;
}

void copy_jp2_pixels(const opj_image_t& image, MutableView pixels, std::vector<Image>& extras) {
  const Format format = pixels.shape.format;
  const auto copy_plane =
      format.depth == Depth::u8 ? copy_jp2_channel<std::uint8_t> : copy_jp2_channel<std::uint16_t>;
  constexpr int opacity = 1;
  constexpr int premultiplied_opacity = 2;
  const std::span planes(image.comps, image.numcomps);
  const auto others = planes.subspan(format.colours());
  const auto marked = std::ranges::find_if(others, [](const opj_image_comp_t& plane) {
    return plane.alpha == opacity || plane.alpha == premultiplied_opacity;
  });
  const opj_image_comp_t* alpha =
      format.has_alpha() ? &*(marked != others.end() ? marked : others.begin()) : nullptr;
  for (int c = 0; c < format.channels; ++c) {
    copy_plane(c < format.colours() ? planes[c] : *alpha, c, pixels);
  }
  auto extra = extras.begin();
  for (const opj_image_comp_t& plane : others) {
    if (&plane != alpha && extra != extras.end()) {
      copy_plane(plane, 0, extra++->view());
    }
  }
  if (alpha != nullptr && alpha->alpha == premultiplied_opacity) {
    unpremultiply(pixels);
  }
}

void sycc_to_rgb(MutableView pixels) {
  const Format format = pixels.shape.format;
  const double white = white_level(format.depth);
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    const auto stored = [&](double value) {
      return static_cast<Sample>(std::clamp(value + 0.5, 0.0, white));
    };
    for (int y = 0; y < pixels.shape.size.height; ++y) {
      const auto row = samples_of<Sample>(pixels, y);
      for (std::size_t i = 0; i < row.size(); i += format.channels) {
        const double luma = row[i];
        const double blue = row[i + 1] - (white + 1) / 2;
        const double red = row[i + 2] - (white + 1) / 2;
        row[i] = stored(luma + 1.402 * red);
        row[i + 1] = stored(luma - 0.344136 * blue - 0.714136 * red);
        row[i + 2] = stored(luma + 1.772 * blue);
      }
    }
  });
}

} // namespace texel
