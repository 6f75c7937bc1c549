#include "codec/samples.hpp"
#include "codec/support.hpp"

namespace texel::codec_test {
namespace {

TEST(Animation, FramesDelaysAndPlaysSurvive) {
  const Image left = image_of({{2, 1}, {4}}, {9, 8, 7, 255, 0, 0, 0, 0});
  const Image right = image_of({{2, 1}, {4}}, {0, 0, 0, 0, 1, 2, 3, 255});
  const Image both = image_of({{2, 1}, {4}}, {9, 8, 7, 255, 1, 2, 3, 255});
  const std::vector<View> frames = {left.view(), both.view(), right.view(), left.view()};
  for (const FileFormat format :
       {FileFormat::gif, FileFormat::webp, FileFormat::png, FileFormat::jxl}) {
    for (const int plays : {0, 1, 3}) {
      SCOPED_TRACE(name_of(format));
      const EncodeOptions options{.lossless = format != FileFormat::gif};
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
  EXPECT_THAT(
      error_of([&] { encode_frames({first.view(), first.view().rows(0, 2)}, FileFormat::gif); }),
      HasSubstr("--frame"));
}

TEST(Animation, OneFrameIsNeverTakenInSilence) {
  const Image image = wave_image({{5, 4}});
  const std::vector<View> frames = {image.view(), image.view()};
  const Source gif = Source::from_bytes(encode_frames(frames, FileFormat::gif));
  EXPECT_THAT(error_of([&] { load_image(gif); }), HasSubstr("--frame"));
  EXPECT_THAT(error_of([&] { encode_frames(frames, FileFormat::jpeg); }), HasSubstr("--frame"));
}

TEST(Animation, AnyRunOfChangesComesBackExactly) {
  std::mt19937 random(12);
  for (int round = 0; round < 24; ++round) {
    // Few colours, so that GIF is exact; and alpha that comes and goes in every other round.
    const auto paint = [&](MutableView area) {
      for (int y = 0; y < area.shape.size.height; ++y) {
        for (std::uint32_t& pixel : samples_of<std::uint32_t>(area, y)) {
          pixel = round % 2 == 0 && random() % 4 == 0 ? 0 : 0xff000000 | (random() % 5) * 0x123456;
        }
      }
    };
    std::vector<Image> images;
    std::vector<View> frames;
    for (int index = 0; index < 6; ++index) {
      Image& image =
          images.emplace_back(index == 0 ? Image({{12, 9}, {4}}) : Image::copy_of(frames.back()));
      const auto below = [&](int most) { return static_cast<int>(random() % most); };
      paint(index == 0 ? image.view()
                       : image.view().region({below(6), below(5), below(8), below(6)}));
      frames.push_back(image.view());
    }
    for (const FileFormat format :
         {FileFormat::gif, FileFormat::webp, FileFormat::png, FileFormat::jxl}) {
      Decoder decoder = decoder_of(
          encode_frames(frames, format, {.delay_ms = 20}, {.lossless = format != FileFormat::gif}));
      // Equal frames may be merged, so they are found by their time.
      double shown_until = 0;
      Numbers shown;
      for (int index = 0, next = 0; index < 6; ++index) {
        if (shown_until <= 10 * index * (index + 1)) {
          decoder.seek(next++);
          shown_until += decoder.frame().delay_ms;
          Image image({{12, 9}, {4}});
          const Image decoded = decoder.read_image();
          std::fill_n(image.view().data, image.shape().bytes(), std::byte{0xff});
          for (int c = 0; c < decoded.shape().format.channels; ++c) {
            copy_channel(decoded.view(), c, image.view(), c);
          }
          shown = numbers_of(image.view());
        }
        ASSERT_EQ(shown, numbers_of(frames[index]))
            << name_of(format) << " " << round << " " << index;
      }
    }
  }
}

TEST(Animation, OnlyWhatChangesIsStored) {
  std::mt19937 random(13);
  Image still = noise_image({{96, 96}}, random);
  std::vector<Image> images;
  std::vector<View> frames;
  for (int index = 0; index < 10; ++index) {
    fill_with_zeros(still.view().region({8 * index, 40, 6, 6}));
    frames.push_back(images.emplace_back(Image::copy_of(still.view())).view());
  }
  for (const FileFormat format :
       {FileFormat::gif, FileFormat::webp, FileFormat::png, FileFormat::jxl}) {
    EXPECT_LT(encode_frames(frames, format).size(), 1.4 * encode_image(frames[0], format).size())
        << name_of(format);
  }
}

TEST(Animation, AGifLastsAsLongInABrowser) {
  for (const double delay : {14.0, 33.0, 1000.0 / 24, 0.0}) {
    Bytes file;
    Encoder encoder(Sink::to_bytes(file), FileFormat::gif, {}, {30});
    for (int index = 0; index < 30; ++index) {
      const Image image = image_of({{2, 2}}, {8.0 * index});
      encoder.begin({.shape = image.shape(), .delay_ms = delay});
      encoder.write(image.view());
    }
    encoder.finish();
    Decoder decoder = decoder_of(file);
    double total = 0;
    for (int index = 0; index < decoder.sequence().frames; ++index) {
      decoder.seek(index);
      total += decoder.frame().delay_ms;
    }
    EXPECT_NEAR(total, 30 * (delay > 0 ? delay : 100), 10) << delay;
    EXPECT_EQ(decoder.sequence().frames == 30, delay != 14);
  }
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
