#include "codec/support.hpp"

namespace texel::codec_test {
namespace {

TEST(Png, AColourKeyBecomesAlpha) {
  const Bytes grey = png_of({2, 1}, 8, 0, {{"tRNS", {0, 7}}, {"IDAT", deflated(Bytes{0, 7, 9})}});
  EXPECT_THAT(numbers_of(decode(grey).view()), ElementsAre(7, 0, 9, 255));
  const Bytes rgb = png_of(
      {2, 1}, 8, 2, {{"tRNS", {0, 1, 0, 2, 0, 3}}, {"IDAT", deflated(Bytes{0, 1, 2, 3, 1, 2, 4})}});
  EXPECT_THAT(numbers_of(decode(rgb).view()), ElementsAre(1, 2, 3, 0, 1, 2, 4, 255));
}

TEST(Png, SmallAndLargeSamplesAreWidened) {
  const auto row = [](Size size, int bits, int type, const Bytes& stored, PngChunks chunks = {}) {
    chunks.emplace_back("IDAT", deflated(stored));
    return numbers_of(decode(png_of(size, bits, type, chunks)).view());
  };
  EXPECT_THAT(row({4, 1}, 2, 0, {0, 0b00011011}), ElementsAre(0, 85, 170, 255));
  EXPECT_THAT(row({1, 1}, 16, 0, {0, 1, 2}), ElementsAre(258));
  EXPECT_THAT(row({2, 1}, 1, 3, {0, 0x80}, {{"PLTE", {1, 2, 3, 4, 5, 6}}}),
              ElementsAre(4, 5, 6, 1, 2, 3));
}

// A colour key sends the same rows through libpng instead of the plain path.
TEST(Png, ThePlainPathAgreesWithLibpngOnEveryFilter) {
  std::mt19937 random(7);
  for (int round = 0; round < 40; ++round) {
    const int channels = round % 2 == 0 ? 1 : 3;
    const Size size{int(1 + random() % 40), int(1 + random() % 20)};
    Bytes stored(static_cast<std::size_t>(size.width * channels + 1) * size.height);
    for (std::size_t i = 0; i < stored.size(); ++i) {
      stored[i] = random() % (i % (size.width * channels + 1) == 0 ? 5 : 256);
    }
    PngChunks chunks;
    const Bytes packed = deflated(stored);
    for (std::size_t start = 0, count = 0; start < packed.size(); start += count) {
      count = std::min<std::size_t>(random() % 200, packed.size() - start);
      chunks.emplace_back("IDAT", copy_of(slice(packed, start, count)));
    }
    const Numbers plain = numbers_of(decode(png_of(size, 8, channels - 1, chunks)).view());
    chunks.insert(chunks.begin(), {"tRNS", Bytes(std::size_t{2} * channels)});
    const Numbers keyed = numbers_of(decode(png_of(size, 8, channels - 1, chunks)).view());
    Numbers colours;
    for (std::size_t i = 0; i < plain.size(); ++i) {
      colours.push_back(keyed.at(i + i / channels));
    }
    EXPECT_EQ(plain, colours);
  }
}

TEST(Png, DamageUnderARightCrcIsStillFound) {
  const auto error = [](const Bytes& idat) {
    return decoding_error(png_of({2, 2}, 8, 0, {{"IDAT", idat}}));
  };
  Bytes packed = deflated(Bytes{0, 1, 2, 0, 3, 4});
  EXPECT_EQ(error(packed), "no error");
  EXPECT_THAT(error({packed.begin(), packed.end() - 5}), HasSubstr("truncated"));
  packed.back() ^= 1;
  EXPECT_THAT(error(packed), HasSubstr("corrupt"));
  EXPECT_THAT(error(deflated(Bytes{0, 1, 2})), HasSubstr("truncated"));
  EXPECT_THAT(error(deflated(Bytes{0, 1, 2, 5, 3, 4})), HasSubstr("filter"));
}

TEST(Png, BandsOfNoiseWavesAndFlatColourJoinUp) {
  std::mt19937 random(8);
  // Sixteen bits, so that libpng does the reading. Each third is about one band.
  const Shape third{{400, 330}, {3, Depth::u16}};
  Image image({{400, 990}, third.format});
  copy_pixels(noise_image(third, random).view(), image.view().rows(0, 330));
  copy_pixels(image_of(third, {1, 2, 3}).view(), image.view().rows(330, 330));
  copy_pixels(wave_image(third).view(), image.view().rows(660, 330));
  const Bytes file = encode_image(image.view(), FileFormat::png);
  EXPECT_EQ(largest_error(decode(file).view(), image.view()), 0);

  const View as_bytes{image.view().data, {{800, 990}, {3}}, image.view().stride};
  EXPECT_EQ(largest_error(decode(encode_image(as_bytes, FileFormat::png)).view(), as_bytes), 0);
}

TEST(Png, MoreEffortGivesFewerBytesAndTheSamePixels) {
  const Image image = wave_image({{200, 100}});
  const Bytes quick = encode_image(image.view(), FileFormat::png, {.effort = 1});
  const Bytes small = encode_image(image.view(), FileFormat::png, {.effort = 9});
  EXPECT_LT(small.size(), quick.size());
  EXPECT_EQ(largest_error(decode(quick).view(), image.view()), 0);
  EXPECT_EQ(largest_error(decode(small).view(), image.view()), 0);
}

TEST(Png, EqualPixelsGiveEqualBytesWhereverTheMemoryLies) {
  std::mt19937 random(9);
  const Image image = image_of({{6, 6}}, {0, 0, 0, 0, 9, 9, 0, 0, 0, 0, 0, 7});
  const Bytes first = encode_image(image.view(), FileFormat::png, {.effort = 1});
  std::vector<Bytes> spacers;
  for (int round = 0; round < 300; ++round) {
    spacers.emplace_back(70'000 + random() % 50'000);
    ASSERT_EQ(encode_image(image.view(), FileFormat::png, {.effort = 1}), first) << round;
  }
}

} // namespace
} // namespace texel::codec_test
