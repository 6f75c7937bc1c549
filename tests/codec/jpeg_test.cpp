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
    EXPECT_FALSE(decoder_of(file).jpeg_scan());
  }
}

TEST(Jpeg, OffersOnlyTheUsualKindsToAnotherDecoder) {
  const Image image = wave_image({{40, 24}});
  EXPECT_TRUE(decoder_of(libjpeg_file(image.view(), JCS_YCbCr, {2, 1})).jpeg_scan());
  EXPECT_FALSE(decoder_of(libjpeg_file(image.view(), JCS_YCbCr, {4, 1})).jpeg_scan());
  EXPECT_FALSE(decoder_of(libjpeg_file(image.view(), JCS_RGB)).jpeg_scan());
  EXPECT_FALSE(
      decoder_of(encode_image(image.view(), FileFormat::jpeg, {.progressive = true})).jpeg_scan());
}

TEST(Jpeg, ChromaFollowsTheQualityUnlessNamed) {
  const Image image = wave_image({{32, 32}});
  const auto chroma_step = [&](const EncodeOptions& options) {
    return decoder_of(encode_image(image.view(), FileFormat::jpeg, options))
        .jpeg_scan()
        ->step(1)
        .height;
  };
  EXPECT_EQ(chroma_step({}), 2);
  EXPECT_EQ(chroma_step({.quality = 90}), 1);
  EXPECT_EQ(chroma_step({.chroma = Chroma::full}), 1);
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
