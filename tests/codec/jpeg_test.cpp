#include "codec/samples.hpp"
#include "codec/support.hpp"

#include <cstdio>

#include <jpeglib.h>

namespace texel::codec_test {
namespace {

/// Four channels are CMYK, stored as they are given.
Bytes libjpeg_file(View pixels, J_COLOR_SPACE stored, Size luma_sampling = {1, 1}) {
  jpeg_compress_struct info{};
  jpeg_error_mgr errors{};
  info.err = jpeg_std_error(&errors);
  jpeg_create_compress(&info);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&info, &data, &size);
  info.image_width = pixels.shape.size.width;
  info.image_height = pixels.shape.size.height;
  info.input_components = pixels.shape.format.channels;
  info.in_color_space = info.input_components == 4 ? JCS_CMYK : JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_colorspace(&info, stored);
  jpeg_set_quality(&info, 100, TRUE);
  info.comp_info[0].h_samp_factor = luma_sampling.width;
  info.comp_info[0].v_samp_factor = luma_sampling.height;
  jpeg_start_compress(&info, TRUE);
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    auto* row = const_cast<JSAMPROW>(samples_of(pixels, y).data());
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  Bytes file = copy_of(bytes_at(data, size));
  std::free(data);
  return file;
}

TEST(Jpeg, CmykAndYcckGiveColoursNotANegative) {
  // As Adobe stores them: no cyan, half magenta, full yellow, a fifth black.
  const Image inks = image_of({{16, 16}, {4}}, {255, 128, 0, 204});
  const Image orange = image_of({{16, 16}}, {204, 102, 0});
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    const Bytes file = libjpeg_file(inks.view(), stored);
    EXPECT_LE(largest_error(decode(file).view(), orange.view()), 1);
    EXPECT_FALSE(decoder_of(file).has_planes());
  }
}

TEST(Jpeg, ReducedPixelsAreTheMeansOfTheirBlocks) {
  const Image image = wave_image({{64, 48}, {1}});
  const Numbers full = numbers_of(image.view());
  for (const auto& [most, factor] : {std::pair{1, 1}, {3, 2}, {4, 4}, {100, 8}}) {
    Decoder decoder = decoder_of(encode_image(image.view(), FileFormat::jpeg, {.quality = 100}));
    ASSERT_EQ(decoder.reduce(most), factor);
    const Size size{64 / factor, 48 / factor};
    Numbers means(size.pixels(), 0.5);
    for (int i = 0; i < 64 * 48; ++i) {
      means[i / 64 / factor * size.width + i % 64 / factor] += full[i] / (factor * factor);
    }
    EXPECT_LE(largest_error(decoder.read_image().view(), image_of({size, {1}}, means).view()), 1);
  }
  EXPECT_EQ(decoder_of(encode_image(image.view(), FileFormat::png)).reduce(8), 1);
}

/// Compares each sample with the source's Y, Cb or Cr at the place that the scales give for it.
void expect_plane_matches(const Plane& plane, int index, View rgb) {
  constexpr std::array<std::array<double, 4>, 3> to_ycbcr = {{{0.299, 0.587, 0.114, 0},
                                                              {-0.168736, -0.331264, 0.5, 128},
                                                              {0.5, -0.418688, -0.081312, 128}}};
  const auto [width, height] = rgb.shape.size;
  const Size size = plane.samples.shape().size;
  ASSERT_EQ(size,
            (Size{int(std::ceil(width * plane.scale_x)), int(std::ceil(height * plane.scale_y))}));
  double largest = 0;
  for (int y = 0; y < int(height * plane.scale_y); ++y) {
    for (int x = 0; x < int(width * plane.scale_x); ++x) {
      const auto pixel = samples_of(rgb, int((y + 0.5) / plane.scale_y))
                             .subspan(3 * std::size_t((x + 0.5) / plane.scale_x));
      const auto& [red, green, blue, offset] = to_ycbcr.at(index);
      const double expected = red * pixel[0] + green * pixel[1] + blue * pixel[2] + offset;
      largest = std::max(largest, std::abs(samples_of(plane.samples.view(), y)[x] - expected));
    }
  }
  // The source pixel is up to half a pixel from the sample's centre, on slopes of 4 levels.
  EXPECT_LE(largest, 4);
}

TEST(Jpeg, PlanesLieWhereTheirScalesSay) {
  const Image image = wave_image({{83, 51}});
  for (const Size sampling : {Size{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}, {4, 2}}) {
    const Bytes file = libjpeg_file(image.view(), JCS_YCbCr, sampling);
    for (const int factor : {1, 2, 4, 8}) {
      for (const bool finer : {false, true}) {
        SCOPED_TRACE(to_string(sampling) + " reduced by " + std::to_string(factor));
        Decoder decoder = decoder_of(file);
        decoder.reduce(factor);
        const auto planes = decoder.read_planes(finer);
        EXPECT_EQ(planes[0].samples.shape().size, decoder.frame().shape.size);
        const int spared = finer && factor > 1 && sampling.width > 1 && sampling.height > 1 ? 2 : 1;
        EXPECT_EQ(planes[1].scale_x, 1.0 * spared / factor / sampling.width);
        for (int c = 0; c < 3; ++c) {
          expect_plane_matches(planes.at(c), c, image.view());
        }
      }
    }
  }
}

TEST(Jpeg, SaysHowCoarseItsReducedChromaIs) {
  const Image image = wave_image({{64, 64}});
  for (const Size sampling : {Size{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}, {4, 2}}) {
    Decoder decoder = decoder_of(libjpeg_file(image.view(), JCS_YCbCr, sampling));
    decoder.reduce(4);
    const auto [luma, blue, red] = decoder.read_planes(true);
    EXPECT_EQ(decoder.frame().reduced_chroma_step,
              luma.scale_x / std::min(blue.scale_x, blue.scale_y))
        << to_string(sampling);
  }
}

TEST(Jpeg, PlanesMakeTheSamePictureAsRows) {
  for (const Size size : {Size{1, 1}, {15, 17}, {16, 16}, {49, 31}}) {
    const Image image = wave_image({size});
    for (const auto& [sampling, chroma] : {std::pair{1, Chroma::full}, {2, Chroma::half}}) {
      const auto planes =
          decoder_of(libjpeg_file(image.view(), JCS_YCbCr, {sampling, sampling})).read_planes();
      const EncodeOptions options{.quality = 100, .chroma = chroma};
      Bytes file;
      Encoder encoder(Sink::to_bytes(file), FileFormat::jpeg, options);
      encoder.begin({image.shape()});
      encoder.write_planes(
          {planes[0].samples.view(), planes[1].samples.view(), planes[2].samples.view()});
      encoder.finish();
      const Image from_rows = decode(encode_image(image.view(), FileFormat::jpeg, options));
      EXPECT_LE(largest_error(decode(file).view(), from_rows.view()), 4) << to_string(size);
    }
  }
}

TEST(Jpeg, ChromaFollowsTheQualityUnlessNamed) {
  const Image image = wave_image({{32, 32}});
  const auto chroma_scale = [&](const EncodeOptions& options) {
    return decoder_of(encode_image(image.view(), FileFormat::jpeg, options))
        .read_planes()[1]
        .scale_y;
  };
  EXPECT_EQ(chroma_scale({}), 0.5);
  EXPECT_EQ(chroma_scale({.quality = 90}), 1);
  EXPECT_EQ(chroma_scale({.chroma = Chroma::full}), 1);
}

TEST(Jpeg, ProgressiveHasTheSamePixelsAndCountsItsCoefficients) {
  const Image image = wave_image({{200, 160}});
  const Bytes baseline = encode_image(image.view(), FileFormat::jpeg);
  const Bytes progressive = encode_image(image.view(), FileFormat::jpeg, {.progressive = true});
  EXPECT_EQ(largest_error(decode(progressive).view(), decode(baseline).view()), 0);
  EXPECT_GE(decoder_of(progressive).memory_bytes(),
            decoder_of(baseline).memory_bytes() + 200 * 160 * 3);
  EXPECT_LT(encode_image(image.view(), FileFormat::jpeg, {.effort = 5}).size(), baseline.size());
}

TEST(Jpeg, ACutFileIsRefusedEvenWithAnEndMarker) {
  Bytes file = encode_image(wave_image({{200, 160}}).view(), FileFormat::jpeg);
  file.resize(file.size() * 6 / 10);
  append(file, bytes_of("\xff\xd9"));
  EXPECT_THAT(decoding_error(file), HasSubstr("truncated"));
  EXPECT_THAT(error_of([&] { decoder_of(file).read_planes(); }), HasSubstr("truncated"));
}

TEST(Jpeg, SpareBytesAroundTheEndMarkerAreHarmless) {
  const Bytes file = encode_image(wave_image({{20, 16}}).view(), FileFormat::jpeg);
  Bytes padded = file;
  padded.insert(padded.end() - 2, 40, 0);
  append(padded, bytes_of("a phone's video"));
  EXPECT_EQ(largest_error(decode(padded).view(), decode(file).view()), 0);
}

} // namespace
} // namespace texel::codec_test
