#include "cli/samples.hpp"

#include "core/text.hpp"
#include "scratch_folder.hpp"

#include "scratch_folder.hpp"

#include <cmath>
#include <random>

namespace texel::test {

std::vector<int> samples_of(const Image& image) {
  const auto widened = [&](const auto* first) {
    return std::vector<int>(first, first + image.shape().bytes() / sizeof *first);
  };
  const void* data = image.view().data;
  return image.shape().format.depth == Depth::u8 ? widened(static_cast<const std::uint8_t*>(data))
                                                 : widened(static_cast<const std::uint16_t*>(data));
}

Image painted(Shape shape, const std::function<int(int, int, int)>& sample) {
  Image image(shape);
  const auto fill = [&](auto* next) {
    for (int y = 0; y < shape.size.height; ++y) {
      for (int x = 0; x < shape.size.width; ++x) {
        for (int channel = 0; channel < shape.format.channels; ++channel) {
          *next++ = sample(x, y, channel);
        }
      }
    }
  };
  void* data = image.view().data;
  shape.format.depth == Depth::u8 ? fill(static_cast<std::uint8_t*>(data))
                                  : fill(static_cast<std::uint16_t*>(data));
  return image;
}

Image tiled(Shape shape, const std::vector<int>& samples) {
  std::size_t next = 0;
  return painted(shape, [&](int, int, int) { return samples[next++ % samples.size()]; });
}

Image scene(Size size) {
  std::minstd_rand random(size.pixels());
  return painted({size}, [&](int x, int y, int channel) {
    const double across = 1.0 * x / size.width;
    const double down = 1.0 * y / size.height;
    const double colour = 50 * std::sin((3 + 4 * channel) * across + (9 - 3 * channel) * down);
    const double disc = std::hypot(across - 0.3, down - 0.4) < 0.2 ? 60 : 0;
    return static_cast<int>(90 + colour + disc + random() % 8);
  });
}

void save(const std::string& path, const Image& image, const EncodeOptions& options,
          const ColourSpace& colour) {
  create_directories(std::filesystem::absolute(path).parent_path());
  save_image(path, image.view(), options, colour);
}

void save_black(const std::string& path, Size size) {
  write_file(path,
             "P6 " + std::to_string(size.width) + " " + std::to_string(size.height) + " 255\n");
  std::filesystem::resize_file(path, std::filesystem::file_size(path) + 3 * size.pixels());
}

double psnr_between(const Image& first, const Image& second) {
  if (first.shape() != second.shape()) {
    throw Error(to_string(first.shape().size) + " against " + to_string(second.shape().size));
  }
  const std::vector<int> left = samples_of(first);
  const std::vector<int> right = samples_of(second);
  double squares = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    squares += std::pow(left[i] - right[i], 2);
  }
  return 10 * std::log10(255.0 * 255.0 * left.size() / squares);
}

std::string manual_command(const std::string& page, std::string_view words) {
  const std::string text = replaced(file_text(TEXEL_MANUAL "/" + page), "\\\n", "");
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("texel ") && line.contains(words)) {
      return std::string(line);
    }
  }
  throw std::runtime_error(page + " has no command with " + std::string(words));
}

} // namespace texel::test
