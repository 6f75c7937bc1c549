#include "codec/support.hpp"

#include <openjpeg.h>

namespace texel::codec_test {
namespace {

struct Jp2Channel {
  int value = 0;
  unsigned bits = 8;
  bool is_signed = false;
  unsigned step = 1;
};

/// A lossless file of 33x33 equal pixels, in four tiles.
Bytes flat_jp2(const std::vector<Jp2Channel>& channels, OPJ_COLOR_SPACE space,
               OPJ_CODEC_FORMAT container = OPJ_CODEC_JP2) {
  constexpr unsigned side = 33;
  std::vector<opj_image_cmptparm_t> planes(channels.size());
  for (std::size_t c = 0; c < channels.size(); ++c) {
    planes[c].dx = planes[c].dy = channels[c].step;
    planes[c].w = planes[c].h = (side - 1) / channels[c].step + 1;
    planes[c].prec = channels[c].bits;
    planes[c].sgnd = channels[c].is_signed ? 1 : 0;
  }
  opj_image_t* image = opj_image_create(planes.size(), planes.data(), space);
  image->x1 = image->y1 = side;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    std::fill_n(image->comps[c].data, planes[c].w * planes[c].h, channels[c].value);
  }
  opj_cparameters_t parameters;
  opj_set_default_encoder_parameters(&parameters);
  parameters.numresolution = 2;
  parameters.tile_size_on = OPJ_TRUE;
  parameters.cp_tdx = parameters.cp_tdy = 20;

  const ScratchFolder folder;
  opj_codec_t* codec = opj_create_compress(container);
  opj_stream_t* stream = opj_stream_create_default_file_stream((folder / "x").c_str(), OPJ_FALSE);
  EXPECT_TRUE(opj_setup_encoder(codec, &parameters, image) &&
              opj_start_compress(codec, image, stream) && opj_encode(codec, stream) &&
              opj_end_compress(codec, stream));
  opj_stream_destroy(stream);
  opj_destroy_codec(codec);
  opj_image_destroy(image);
  return Source::open(folder / "x").head(1 << 20);
}

Numbers last_pixel_of_jp2(ByteSpan file) {
  return numbers_of(Image::copy_of(decode(file).view().region({32, 32, 1, 1})).view());
}

TEST(Jp2, SamplesAreScaledFromTheirBitsAndSign) {
  EXPECT_THAT(last_pixel_of_jp2(flat_jp2({{4095, 12}}, OPJ_CLRSPC_GRAY)), ElementsAre(65535));
  EXPECT_THAT(last_pixel_of_jp2(flat_jp2({{-28, 8, true}, {1, 1}}, OPJ_CLRSPC_GRAY)),
              ElementsAre(100, 255));
}

TEST(Jp2, SubsampledSyccBecomesRgb) {
  const Bytes file = flat_jp2({{100}, {128, 8, false, 2}, {178, 8, false, 2}}, OPJ_CLRSPC_SYCC);
  EXPECT_THAT(last_pixel_of_jp2(file), ElementsAre(170, 64, 100));
}

TEST(Jp2, TooManyBitsAreRefused) {
  EXPECT_THAT(decoding_error(flat_jp2({{0, 20}}, OPJ_CLRSPC_GRAY)), HasSubstr("16 bits"));
}

TEST(Jp2, ChannelsThatAreNotCalledAlphaAreExtras) {
  Decoder decoder = decoder_of(flat_jp2({{1}, {2}, {3}, {4}, {5}}, OPJ_CLRSPC_SRGB));
  decoder.keep_extras();
  EXPECT_EQ(decoder.read_image().shape().format.channels, 3);
  const std::vector<Image> extras = decoder.take_extras();
  ASSERT_EQ(extras.size(), 2U);
  EXPECT_EQ(numbers_of(extras[1].view()).back(), 5);
}

TEST(Jp2, ABareStreamWithCoarseChromaIsSycc) {
  const Bytes file = flat_jp2({{100}, {128, 8, false, 2}, {178, 8, false, 2}},
                              OPJ_CLRSPC_UNSPECIFIED, OPJ_CODEC_J2K);
  EXPECT_THAT(last_pixel_of_jp2(file), ElementsAre(170, 64, 100));
}

TEST(Jp2, ABareStreamIsReadUnlessATileIsCut) {
  const Bytes file = flat_jp2({{7}}, OPJ_CLRSPC_GRAY, OPJ_CODEC_J2K);
  EXPECT_THAT(last_pixel_of_jp2(file), ElementsAre(7));
  for (std::size_t size = 4; size < file.size() - 2; ++size) {
    EXPECT_THAT(decoding_error({file.data(), size}), HasSubstr("truncated")) << size;
  }
}

} // namespace
} // namespace texel::codec_test
