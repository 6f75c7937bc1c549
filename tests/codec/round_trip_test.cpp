#include "codec/support.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace texel::codec_test {
namespace {

std::vector<Format> storable_formats(FileFormat format) {
  std::vector<Format> formats;
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (int channels = 1; channels <= 4; ++channels) {
      if (storable_format(format, {channels, depth}) == Format{channels, depth}) {
        formats.push_back({channels, depth});
      }
    }
  }
  return formats;
}

/// Calls `action` on consecutive bands of random heights.
template <typename Action> void in_random_bands(int height, std::mt19937& random, Action action) {
  for (int top = 0, count = 0; top < height; top += count) {
    count = std::min<int>(1 + random() % 20, height - top);
    action(top, count);
  }
}

Bytes encode_in_bands(View image, FileFormat format, const EncodeOptions& options,
                      std::mt19937& random) {
  Bytes file;
  Encoder encoder(Sink::to_bytes(file), format, options);
  encoder.begin({image.shape});
  in_random_bands(image.shape.size.height, random,
                  [&](int top, int count) { encoder.write(image.rows(top, count)); });
  encoder.finish();
  return file;
}

Image decode_in_bands(ByteSpan file, std::mt19937& random) {
  Decoder decoder = decoder_of(file);
  Image image(decoder.frame().shape);
  in_random_bands(image.shape().size.height, random,
                  [&](int top, int count) { decoder.read(image.view().rows(top, count)); });
  return image;
}

TEST(RoundTrip, LosslessFormatsKeepEverySampleInAnyBands) {
  std::mt19937 random(1);
  constexpr std::array sides = {1, 2, 15, 16, 17, 37, 64, 65};
  for (const FileFormat format : writable_formats()) {
    const EncodeOptions options{.lossless = true};
    if (error_of([&] { check_options(format, options); }) != "no error") {
      continue;
    }
    const bool is_heif = format == FileFormat::heic || format == FileFormat::avif;
    for (const Format pixels : storable_formats(format)) {
      for (int round = 0; round < (is_heif && pixels.depth != Depth::u8 ? 0 : 3); ++round) {
        const Size size{sides.at(random() % sides.size()), sides.at(random() % sides.size())};
        SCOPED_TRACE(std::string(name_of(format)) + " " + to_string(pixels) + " " +
                     to_string(size));
        const Image image = noise_image({size, pixels}, random);
        if (format == FileFormat::jxl && pixels.depth == Depth::f32 &&
            size.pixels() * pixels.channels < 100) {
          EXPECT_THAT(error_of([&] { encode_image(image.view(), format, options); }),
                      HasSubstr("100 samples"));
          continue;
        }
        const Bytes file = encode_in_bands(image.view(), format, options, random);
        // OpenEXR multiplies by alpha, and reading divides.
        const double allowed = format == FileFormat::exr && pixels.has_alpha() ? 1e-6 : 0;
        EXPECT_LE(largest_error(decode_in_bands(file, random).view(), image.view()), allowed);
        EXPECT_LE(largest_error(decode(file).view(), image.view()), allowed);
        EXPECT_EQ(decoder_of(file).format(), format);
      }
    }
  }
}

TEST(RoundTrip, LossyFormatsStayClose) {
  std::mt19937 random(2);
  for (const FileFormat format : writable_formats()) {
    if (format == FileFormat::pbm || format == FileFormat::gif) {
      continue;
    }
    for (const Format pixels : storable_formats(format)) {
      SCOPED_TRACE(std::string(name_of(format)) + " " + to_string(pixels));
      const Image image = wave_image({{67, 45}, pixels});
      // JPEG XL's default goes by what the eye sees, which in saturated colours is far from this.
      const EncodeOptions options{.quality =
                                      format == FileFormat::jxl ? std::optional(99) : std::nullopt};
      const Image back =
          decode_in_bands(encode_in_bands(image.view(), format, options, random), random);
      EXPECT_LE(largest_error(back.view(), image.view()) / white_level(pixels.depth), 12 / 255.0);
    }
  }
}

TEST(RoundTrip, ViewsMayHaveGapsOrRunUpwards) {
  for (const FileFormat format : writable_formats()) {
    SCOPED_TRACE(name_of(format));
    const Image large = wave_image({{50, 40}, storable_format(format, {3})});
    const View part = large.view().region({3, 2, 40, 33});
    const View upwards{part.row(32), part.shape, -part.stride};
    const Image expected = decode(encode_image(Image::copy_of(upwards).view(), format));
    Image target(large.shape());
    const MutableView inner = target.view().region({1, 1, 40, 33});
    decoder_of(encode_image(upwards, format)).read(inner);
    EXPECT_EQ(largest_error(inner, expected.view()), 0);
  }
}

TEST(RoundTrip, LowerQualityMakesSmallerFiles) {
  std::mt19937 random(3);
  const Image image = noise_image({{64, 64}}, random);
  for (const FileFormat format : writable_formats()) {
    if (traits_of(format).has_profile && format != FileFormat::png && format != FileFormat::tiff) {
      EXPECT_LT(encode_image(image.view(), format, {.quality = 20}).size(),
                encode_image(image.view(), format, {.quality = 80}).size() * 3 / 4)
          << name_of(format);
    }
  }
}

TEST(RoundTrip, TiffIsTheSameInPlaceAndThroughASpool) {
  const ScratchFolder folder;
  const Image image = wave_image({{30, 20}});
  for (const int mode : {O_RDWR, O_WRONLY}) {
    const int descriptor = open((folder / "x.tif").c_str(), mode | O_CREAT | O_TRUNC, 0600);
    Encoder encoder(Sink::to_descriptor(descriptor), FileFormat::tiff, {}, {2});
    for (int page = 0; page < 2; ++page) {
      encoder.begin({image.shape()});
      encoder.write(image.view());
    }
    encoder.finish();
    close(descriptor);
    EXPECT_EQ(Source::open(folder / "x.tif").head(1 << 20),
              encode_frames({image.view(), image.view()}, FileFormat::tiff));
  }
}

} // namespace
} // namespace texel::codec_test
