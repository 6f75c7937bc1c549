#include "codec/backend.hpp"
#include "codec/colour.hpp"
#include "codec/samples.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace texel {
namespace {

cmsUInt32Number lcms_layout(int colours, Format format) {
  constexpr std::array<cmsUInt32Number, 5> spaces = {0, PT_GRAY, 0, PT_RGB, PT_CMYK};
  return COLORSPACE_SH(spaces.at(colours)) | CHANNELS_SH(colours) |
         EXTRA_SH(format.has_alpha() ? 1 : 0) | BYTES_SH(sample_bytes(format.depth)) |
         FLOAT_SH(format.depth == Depth::f32 ? 1 : 0);
}

std::shared_ptr<void> transform_between(const OpenProfile& source, cmsUInt32Number layout,
                                        const OpenProfile& target, Format result,
                                        cmsUInt32Number flags) {
  cmsHTRANSFORM transform =
      source ? cmsCreateTransform(source.get(), layout, target.get(),
                                  lcms_layout(result.colours(), result), INTENT_PERCEPTUAL, flags)
             : nullptr;
  if (transform == nullptr) {
    throw_damaged("colour profile", "it cannot convert the pixels");
  }
  return {transform, cmsDeleteTransform};
}

std::shared_ptr<void> transform_to_srgb(const OpenProfile& source, cmsUInt32Number layout,
                                        Format result, cmsUInt32Number flags) {
  return transform_between(source, layout, open_profile({}, result.colours()), result, flags);
}

/// Within one pixel format.
std::shared_ptr<void> transform_to_srgb(const OpenProfile& source, Format format,
                                        cmsUInt32Number flags) {
  return transform_to_srgb(source, lcms_layout(format.colours(), format), format,
                           flags | cmsFLAGS_COPY_ALPHA);
}

/// Whether no colour of a coarse grid moves by more than one 8-bit level.
bool acts_as_srgb(const OpenProfile& icc, int colours) {
  constexpr std::array<std::uint16_t, 6> levels = {0, 2000, 8000, 24000, 45000, 65535};
  constexpr int most_change = 257;
  std::vector<std::uint16_t> grid;
  for (std::size_t i = 0; i < 216; ++i) {
    grid.insert(grid.end(), {levels.at(i / 36), levels.at(i / 6 % 6), levels.at(i % 6)});
  }
  std::vector<std::uint16_t> converted(grid.size());
  cmsDoTransform(transform_to_srgb(icc, {colours, Depth::u16}, cmsFLAGS_NOOPTIMIZE).get(),
                 grid.data(), converted.data(), grid.size() / colours);
  return std::ranges::equal(grid, converted,
                            [](int a, int b) { return std::abs(a - b) <= most_change; });
}

} // namespace

bool is_srgb_profile(const ColourSpace& colour) {
  const int colours = profile_colours(colour.icc);
  if (colour.cicp || (colours != 1 && colours != 3)) {
    return false;
  }
  // Every output of every file asks, and mostly about the same profile.
  thread_local std::pair<Bytes, bool> last;
  if (last.first != colour.icc) {
    last = {colour.icc, false};
    try {
      last.second = acts_as_srgb(open_profile(colour, colours), colours);
    } catch (const Error&) {
      return false; // Little CMS cannot use it, though another reader may.
    }
  }
  return last.second;
}

SrgbConverter::SrgbConverter(const ColourSpace& source, Format format) {
  const OpenProfile icc = open_profile(source, format.colours());
  if (acts_as_srgb(icc, format.colours())) {
    return;
  }
  // Little CMS's shortcuts are exact only for 8-bit RGB: elsewhere they lose the shadows.
  if (format.colours() == 3 || format.depth == Depth::f32) {
    transform_ =
        transform_to_srgb(icc, format, format.depth == Depth::u8 ? 0 : cmsFLAGS_NOOPTIMIZE);
    return;
  }
  const auto white = static_cast<std::uint32_t>(white_level(format.depth));
  grey_table_.resize(white + 1);
  std::iota(grey_table_.begin(), grey_table_.end(), 0);
  const MutableView table =
      view_of(grey_table_.data(), {{static_cast<int>(white + 1), 1}, {1, Depth::u16}}, 0);
  transform_ = transform_to_srgb(icc, table.shape.format, cmsFLAGS_NOOPTIMIZE);
  rescale_samples(table, white, 65535);
  cmsDoTransform(transform_.get(), table.data, table.data, white + 1);
  rescale_samples(table, 65535, white);
}

void SrgbConverter::convert(MutableView rows) const {
  for (int y = 0; transform_ && y < rows.shape.size.height; ++y) {
    if (grey_table_.empty()) {
      cmsDoTransform(transform_.get(), rows.row(y), rows.row(y), rows.shape.size.width);
      continue;
    }
    with_sample_type(rows.shape.format.depth, [&]<typename Sample>(Sample) {
      const auto row = samples_of<Sample>(rows, y);
      for (std::size_t x = 0; x < row.size(); x += rows.shape.format.channels) {
        row[x] = static_cast<Sample>(grey_table_[static_cast<std::size_t>(row[x])]);
      }
    });
  }
}

std::optional<Image> in_colour_space(View pixels, const ColourSpace& from, const ColourSpace& to) {
  const auto [size, own] = pixels.shape;
  const int colours = to.icc.empty() ? own.colours() : profile_colours(to.icc);
  const OpenProfile source = open_profile(from, own.colours());
  const OpenProfile target = open_profile(to, colours);
  if (from == to || !target ||
      (acts_as_srgb(source, own.colours()) && acts_as_srgb(target, colours))) {
    return std::nullopt;
  }
  const Format format{colours + (own.has_alpha() ? 1 : 0), std::max(own.depth, Depth::u16)};
  const auto transform = transform_between(source, lcms_layout(own.colours(), own), target, format,
                                           cmsFLAGS_COPY_ALPHA | cmsFLAGS_NOOPTIMIZE);
  Image converted({size, format});
  for (int y = 0; y < size.height; ++y) {
    cmsDoTransform(transform.get(), pixels.row(y), converted.view().row(y), size.width);
  }
  return converted;
}

CmykConverter::CmykConverter(ByteSpan icc, Format result) {
  if (profile_colours(icc) == 4) {
    transform_ = transform_to_srgb(open_profile({.icc = copy_of(icc)}, 4), lcms_layout(4, result),
                                   result, cmsFLAGS_COPY_ALPHA);
  }
}

void CmykConverter::convert(const void* cmyk, MutableView row) const {
  if (transform_) {
    cmsDoTransform(transform_.get(), cmyk, row.data, row.shape.size.width);
    return;
  }
  const Format format = row.shape.format;
  with_sample_type(format.depth, [&]<typename Sample>(Sample) {
    if constexpr (std::is_integral_v<Sample>) {
      constexpr std::uint32_t white = std::numeric_limits<Sample>::max();
      const auto* inks = static_cast<const Sample*>(cmyk);
      const auto rgb = samples_of<Sample>(row, 0);
      for (std::size_t x = 0; x < rgb.size(); x += format.channels, inks += format.channels + 1) {
        for (int c = 0; c < 3; ++c) {
          rgb[x + c] = ((white - inks[c]) * (white - inks[3]) + white / 2) / white;
        }
        if (format.has_alpha()) {
          rgb[x + 3] = inks[4];
        }
      }
    }
  });
}

LabConverter::LabConverter(Format result)
    : transform_(transform_to_srgb({cmsCreateLab4Profile(nullptr), cmsCloseProfile}, TYPE_Lab_FLT,
                                   result, cmsFLAGS_NOOPTIMIZE)) {}

void LabConverter::convert(const float* lab, MutableView row) const {
  cmsDoTransform(transform_.get(), lab, row.data, row.shape.size.width);
}

} // namespace texel
