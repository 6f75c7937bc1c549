// JPEG files made by libjpeg, from seeded choices.
#pragma once

#include "platform/io.hpp"

#include <texel/image.hpp>

#include <random>

namespace texel::test {

struct JpegRecipe {
  Size size;
  int channels = 3;
  Size luma_blocks{2, 2};
  Size chroma_blocks{1, 1};
  int quality = 85;
  bool optimises_tables = false;
  int restart_interval = 0;
};
std::string to_string(const JpegRecipe& recipe);

JpegRecipe random_recipe(std::mt19937& random, int longest_side);

/// Bands of flat colour, noise, stripes and slopes, in any order.
Bytes picture_file(const JpegRecipe& recipe, std::mt19937& random);

/// A few random coefficients in each block, with a step so coarse that each one shows in the
/// pixels.
Bytes coefficient_file(const JpegRecipe& recipe, std::mt19937& random);

/// Changes, adds or removes a few bytes of the tables or the scan.
Bytes damaged(Bytes file, std::mt19937& random);

} // namespace texel::test
