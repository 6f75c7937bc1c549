#pragma once

// The images and commands that the tests give to the program, and what they read back.

#include "codec/codec.hpp"

#include <string>

namespace texel::test {

/// The samples of an image, row by row.
std::vector<int> samples_of(const Image& image);
inline std::vector<int> samples_in(const std::string& path) {
  return samples_of(load_image(path).image);
}
inline Size size_in(const std::string& path) { return Decoder(path).frame().shape.size; }

/// 8 or 16 bits deep, from a function of x, y and the channel.
Image painted(Shape shape, const std::function<int(int, int, int)>& sample);
/// Repeats the samples as often as needed.
Image tiled(Shape shape, const std::vector<int>& samples);
/// 8-bit RGB with the gradients, edges and grain of a photograph, and no symmetry.
Image scene(Size size);

/// In the format that the extension names. It creates the folders on the way.
void save(const std::string& path, const Image& image, const EncodeOptions& options = {},
          const ColourSpace& colour = {});

/// A PPM of any size that takes no room on the disk.
void save_black(const std::string& path, Size size);

/// Of two 8-bit images of one shape.
double psnr_between(const Image& first, const Image& second);

/// The command in a page of the manual that holds these words.
std::string manual_command(const std::string& page, std::string_view words);

} // namespace texel::test
