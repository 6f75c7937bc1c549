#include "codec/support.hpp"

namespace texel::codec_test {
namespace {

Numbers samples_in(std::string_view file) { return numbers_of(decode(bytes_of(file)).view()); }

TEST(Pnm, TextAndBinaryAreScaledFromTheirMaximum) {
  EXPECT_THAT(samples_in("P2\n# a comment\n3 1 100\n0 50 100"), ElementsAre(0, 128, 255));
  EXPECT_THAT(samples_in("P5 2 1 100 \x0a\x64"), ElementsAre(26, 255));
  EXPECT_THAT(samples_in("P5 1 1 1023 \x03\xff"), ElementsAre(65535));
  EXPECT_THAT(samples_in("P3 1 1 65535 1 2 300\n"), ElementsAre(1, 2, 300));
  EXPECT_THAT(samples_in("P1 3 1 01 1"), ElementsAre(255, 0, 0));
  EXPECT_THAT(samples_in("P4 2 2 \x80\x40"), ElementsAre(0, 255, 255, 0));
  EXPECT_THAT(decoding_error(bytes_of("P2 3 1 9 1 2")), HasSubstr("truncated"));
}

TEST(Pnm, ABitmapIsCutAtHalf) {
  const Image grey = image_of({{9, 1}, {1}}, {0, 127, 128});
  EXPECT_THAT(numbers_of(decode(encode_image(grey.view(), FileFormat::pbm)).view()),
              ElementsAre(0, 0, 255, 0, 0, 255, 0, 0, 255));
}

TEST(Bmp, SixteenBitMasksReachWhite) {
  Bytes file = copy_of(bytes_of("BM"));
  for (const int field :
       {70, 0, 66, 40, 2, 1, 16 << 16 | 1, 3, 4, 0, 0, 0, 0, 0xf800, 0x7e0, 0x1f}) {
    append_little_endian(file, field, 4);
  }
  append(file, Bytes{0xff, 0xff, 0x00, 0x04});
  EXPECT_THAT(numbers_of(decode(file).view()), ElementsAre(255, 255, 255, 0, 130, 0));
}

TEST(Tga, RightToLeftIsAnOrientation) {
  Bytes file = encode_image(wave_image({{3, 2}}).view(), FileFormat::tga);
  file.at(17) |= 0x10;
  EXPECT_EQ(decoder_of(file).frame().orientation, 2);
  EXPECT_THAT(error_of([&] { load_image(Source::from_bytes(file)); }), HasSubstr("not an image"));
}

TEST(Hdr, ValuesAboveWhiteSurviveAndNegativesBecomeBlack) {
  const Image image = image_of({{1, 1}, {3, Depth::f32}}, {64, 8, -1});
  EXPECT_THAT(numbers_of(decode(encode_image(image.view(), FileFormat::hdr)).view()),
              ElementsAre(64, 8, 0));
}

TEST(Gif, FewColoursAreExactAndAlphaIsCutAtHalf) {
  const Image image = image_of({{3, 1}, {4}}, {1, 2, 3, 255, 2, 2, 3, 128, 9, 9, 9, 127});
  EXPECT_THAT(numbers_of(decode(encode_image(image.view(), FileFormat::gif)).view()),
              ElementsAre(1, 2, 3, 255, 2, 2, 3, 255, 0, 0, 0, 0));
  Numbers greys(std::size_t{3} * 256);
  for (std::size_t i = 0; i < greys.size(); ++i) {
    greys[i] = std::floor(static_cast<double>(i) / 3);
  }
  const Image ramp = image_of({{16, 16}}, greys);
  EXPECT_EQ(numbers_of(decode(encode_image(ramp.view(), FileFormat::gif)).view()), greys);
}

TEST(Gif, ManyColoursAreCloseAndWithoutBias) {
  const Image image = wave_image({{250, 100}});
  const Numbers wanted = numbers_of(image.view());
  const Numbers got = numbers_of(decode(encode_image(image.view(), FileFormat::gif)).view());
  double bias = 0;
  double squares = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    bias += (got.at(i) - wanted[i]) / static_cast<double>(wanted.size());
    squares += std::pow(got[i] - wanted[i], 2) / static_cast<double>(wanted.size());
  }
  EXPECT_NEAR(bias, 0, 0.25);
  EXPECT_LT(std::sqrt(squares), 4);
}

} // namespace
} // namespace texel::codec_test
