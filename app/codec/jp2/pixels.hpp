#pragma once

// Between OpenJPEG's planes of 32-bit samples and packed pixels.

#include "codec/jp2/library.hpp"

namespace texel {

Jp2Image jp2_image_of(View pixels, const std::vector<Image>& extras, const Coding& coding);

/// Scales the samples to the pixels' depth, and repeats those of subsampled channels.
void copy_jp2_pixels(const opj_image_t& image, MutableView pixels, std::vector<Image>& extras);

/// Turns full-range Y, Cb and Cr into RGB.
void sycc_to_rgb(MutableView pixels);

} // namespace texel
