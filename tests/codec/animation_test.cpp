#include "codec/support.hpp"

namespace texel::codec_test {
namespace {

TEST(Animation, FramesDelaysAndPlaysSurvive) {
  const Image left = image_of({{2, 1}, {4}}, {9, 8, 7, 255, 0, 0, 0, 0});
  const Image right = image_of({{2, 1}, {4}}, {0, 0, 0, 0, 1, 2, 3, 255});
  const std::vector<View> frames = {left.view(), right.view(), right.view(), left.view()};
  for (const FileFormat format : {FileFormat::gif, FileFormat::webp}) {
    for (const int plays : {0, 1, 3}) {
      SCOPED_TRACE(name_of(format));
      const EncodeOptions options{.lossless = format == FileFormat::webp};
      const Bytes file = encode_frames(frames, format, {.delay_ms = 30}, options, plays);
      Decoder decoder = decoder_of(file);
      ASSERT_EQ(decoder.sequence().frames, 4);
      EXPECT_EQ(decoder.sequence().plays, plays);
      for (int index = 0; index < 4; ++index) {
        decoder.seek(index);
        EXPECT_EQ(decoder.frame().delay_ms, 30 * (index + 1));
        EXPECT_EQ(largest_error(decoder.read_image().view(), frames[index]), 0);
      }
      EXPECT_EQ(
          largest_error(load_image(Source::from_bytes(file), {.frame = 2}).image.view(), frames[2]),
          0);
    }
  }
}

TEST(Animation, PagesMayDifferOnlyInTiff) {
  const Image first = wave_image({{5, 4}});
  const Image second = wave_image({{3, 9}, {2, Depth::u16}});
  Decoder decoder = decoder_of(encode_frames({first.view(), second.view()}, FileFormat::tiff));
  EXPECT_EQ(largest_error(decoder.read_image().view(), first.view()), 0);
  decoder.seek(1);
  EXPECT_EQ(largest_error(decoder.read_image().view(), second.view()), 0);
  EXPECT_THAT(error_of([&] { decoder.seek(2); }), HasSubstr("--frame"));
  EXPECT_THAT(error_of([&] {
                encode_frames({first.view(), first.view().rows(0, 2)}, FileFormat::gif);
              }),
              HasSubstr("--frame"));
}

TEST(Animation, OneFrameIsNeverTakenInSilence) {
  const Image image = wave_image({{5, 4}});
  const std::vector<View> frames = {image.view(), image.view()};
  const Source gif = Source::from_bytes(encode_frames(frames, FileFormat::gif));
  EXPECT_THAT(error_of([&] { load_image(gif); }), HasSubstr("--frame"));
  EXPECT_THAT(error_of([&] { encode_frames(frames, FileFormat::png); }), HasSubstr("--frame"));
}

/// Covers `width` pixels of the only row, from `left` on.
std::pair<std::string, Bytes> apng_control(std::uint32_t left, std::uint32_t width,
                                           std::uint8_t disposal, std::uint8_t blends) {
  Bytes control = big_endian_words({0, width, 1, left, 0, 1 << 16 | 25});
  append(control, Bytes{disposal, blends});
  return {"fcTL", control};
}

std::pair<std::string, Bytes> apng_data(const Bytes& stored) {
  return {"fdAT", joined({"\0\0\0\0", 4}, deflated(stored))};
}

TEST(Animation, ApngPatchesAreBlendedRestoredAndCleared) {
  Decoder decoder = decoder_of(png_of({2, 1}, 8, 4,
                                      {{"acTL", big_endian_words({4, 2})},
                                       apng_control(0, 2, 0, 0),
                                       {"IDAT", deflated(Bytes{0, 100, 255, 50, 255})},
                                       apng_control(1, 1, 2, 1),
                                       apng_data({0, 250, 51}),
                                       apng_control(0, 1, 1, 0),
                                       apng_data({0, 7, 8}),
                                       apng_control(1, 1, 0, 1),
                                       apng_data({0, 9, 0})}));
  EXPECT_EQ(decoder.sequence().plays, 2);
  EXPECT_EQ(decoder.frame().delay_ms, 40);
  std::vector<Numbers> frames;
  for (int index = 0; index < decoder.sequence().frames; ++index) {
    decoder.seek(index);
    frames.push_back(numbers_of(decoder.read_image().view()));
  }
  EXPECT_THAT(frames, ElementsAre(Numbers{100, 255, 50, 255}, Numbers{100, 255, 90, 255},
                                  Numbers{7, 8, 50, 255}, Numbers{0, 0, 50, 255}));
}

} // namespace
} // namespace texel::codec_test
