#include "codec/support.hpp"

#include "codec/png/chunks.hpp"
#include "codec/samples.hpp"

#include <zlib.h>

#include <cmath>
#include <cstdlib>

namespace texel::codec_test {

const std::vector<FileFormat>& writable_formats() {
  static const std::vector<FileFormat> formats = [] {
    std::vector<FileFormat> found;
    for (const FileFormat format : all_values<FileFormat>()) {
      const auto try_writing = [&] { encode_image(wave_image({{64, 64}}).view(), format); };
      const bool lacks_plugin = (format == FileFormat::heic || format == FileFormat::avif) &&
                                error_of(try_writing).find("libheif-plugin") != std::string::npos;
      if (lacks_plugin) {
        std::cout << "Not testing " << name_of(format) << ": its encoder is not installed\n";
      } else if (format != FileFormat::pnm) {
        found.push_back(format);
      }
    }
    return found;
  }();
  return formats;
}

Image image_of(Shape shape, const Numbers& samples) {
  Image image(shape);
  std::size_t next = 0;
  with_sample_type(shape.format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < shape.size.height; ++y) {
      for (Sample& sample : samples_of<Sample>(image.view(), y)) {
        sample = static_cast<Sample>(samples.at(next++ % samples.size()));
      }
    }
  });
  return image;
}

Numbers numbers_of(View pixels) {
  Numbers numbers;
  with_sample_type(pixels.shape.format.depth, [&]<typename Sample>(Sample) {
    for (int y = 0; y < pixels.shape.size.height; ++y) {
      const auto row = samples_of<Sample>(pixels, y);
      numbers.insert(numbers.end(), row.begin(), row.end());
    }
  });
  return numbers;
}

Image noise_image(Shape shape, std::mt19937& random) {
  Numbers samples(shape.size.pixels() * shape.format.channels);
  for (double& sample : samples) {
    sample = white_level(shape.format.depth) * static_cast<double>(random() % 1000 + 1) / 1000;
  }
  return image_of(shape, samples);
}

Image wave_image(Shape shape) {
  Numbers samples;
  for (int y = 0; y < shape.size.height; ++y) {
    for (int x = 0; x < shape.size.width; ++x) {
      for (int c = 0; c < shape.format.channels; ++c) {
        const double wave = std::sin(x / 40.0 + y / 55.0 + 2 * c);
        const double level = c < shape.format.colours() ? 0.5 + 0.4 * wave : 0.8 + 0.15 * wave;
        samples.push_back(level * white_level(shape.format.depth));
      }
    }
  }
  return image_of(shape, samples);
}

double largest_error(View first, View second) {
  if (first.shape != second.shape) {
    return HUGE_VAL;
  }
  const Numbers a = numbers_of(first);
  const Numbers b = numbers_of(second);
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double error = std::abs(a[i] - b[i]);
    largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
  }
  return largest;
}

Decoder decoder_of(ByteSpan file) { return Decoder(Source::from_bytes(file), "x.tga"); }

Image decode(ByteSpan file) { return decoder_of(file).read_image(); }

Image decode_as_srgb(ByteSpan file) {
  return load_image(Source::from_bytes(file), {.to_srgb = true}).image;
}

Bytes encode_frames(const std::vector<View>& images, FileFormat format, Frame frame,
                    const EncodeOptions& options, int plays) {
  Bytes file;
  Encoder encoder(Sink::to_bytes(file), format, options, {static_cast<int>(images.size()), plays});
  const int first_delay = frame.delay_ms;
  for (const View& image : images) {
    frame.shape = image.shape;
    encoder.begin(frame);
    encoder.write(image);
    frame.delay_ms += first_delay;
  }
  encoder.finish();
  return file;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string decoding_error(ByteSpan file) {
  return error_of([&] {
    Decoder decoder = decoder_of(file);
    for (int index = 0; index < decoder.sequence().frames; ++index) {
      decoder.seek(index);
      if (decoder.frame().shape.bytes() + decoder.memory_bytes() > 64 << 20) {
        throw Error("too large");
      }
      decoder.read_image();
    }
  });
}

Bytes deflated(ByteSpan data) {
  uLongf size = compressBound(data.size());
  Bytes packed(size);
  EXPECT_EQ(compress(packed.data(), &size, data.data(), data.size()), Z_OK);
  packed.resize(size);
  return packed;
}

Bytes big_endian_words(std::initializer_list<std::uint32_t> words) {
  Bytes bytes;
  for (const std::uint32_t word : words) {
    append_big_endian(bytes, word, 4);
  }
  return bytes;
}

Bytes png_of(Size size, std::uint8_t bits, std::uint8_t colour_type, const PngChunks& chunks) {
  Bytes header = big_endian_words({std::uint32_t(size.width), std::uint32_t(size.height)});
  append(header, Bytes{bits, colour_type, 0, 0, 0});
  Bytes file = copy_of(bytes_of(png_signature));
  append_chunk(file, "IHDR", header);
  for (const auto& [type, data] : chunks) {
    append_chunk(file, type, data);
  }
  append_chunk(file, "IEND", {});
  return file;
}

} // namespace texel::codec_test
