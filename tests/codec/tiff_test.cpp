#include "codec/support.hpp"

#include <tiffio.h>

namespace texel::codec_test {
namespace {

struct TiffRecipe {
  Size size;
  int samples = 1;
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  std::function<void(TIFF*)> set_more = [](TIFF*) {};
  const char* mode = "w";
};

/// `blocks` are the strips or tiles, in the machine's byte order.
Bytes libtiff_file(const TiffRecipe& recipe, std::vector<Bytes> blocks) {
  const ScratchFolder folder;
  TIFF* tiff = TIFFOpen((folder / "x.tif").c_str(), recipe.mode);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, recipe.size.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, recipe.size.height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, recipe.samples);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, recipe.bits);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, recipe.photometric);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  recipe.set_more(tiff);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto write = TIFFIsTiled(tiff) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    EXPECT_GT(write(tiff, i, blocks[i].data(), std::ssize(blocks[i])), 0);
  }
  TIFFClose(tiff);
  return Source::open(folder / "x.tif").head(1 << 20);
}

Numbers tiff_samples(const TiffRecipe& recipe, const Bytes& strip) {
  return numbers_of(decode(libtiff_file(recipe, {strip})).view());
}

std::function<void(TIFF*)> with_tag(ttag_t tag, int value) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, tag, value); };
}

std::function<void(TIFF*)> with_extra_sample(std::uint16_t kind) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind); };
}

TEST(Tiff, StraightAndAssociatedAlphaGiveTheSameColours) {
  TiffRecipe recipe{{1, 1}, 4, 8, PHOTOMETRIC_RGB, with_extra_sample(EXTRASAMPLE_UNASSALPHA)};
  EXPECT_THAT(tiff_samples(recipe, {200, 100, 0, 51}), ElementsAre(200, 100, 0, 51));
  recipe.set_more = with_extra_sample(EXTRASAMPLE_ASSOCALPHA);
  EXPECT_THAT(tiff_samples(recipe, {40, 20, 0, 51}), ElementsAre(200, 100, 0, 51));
}

TEST(Tiff, EverySampleTypeIsScaledToWhite) {
  const auto floats = with_tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  const auto signs = with_tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
  constexpr int black = PHOTOMETRIC_MINISBLACK;
  EXPECT_THAT(tiff_samples({{3, 1}, 1, 1, PHOTOMETRIC_MINISWHITE}, {0xa0}), ElementsAre(0, 255, 0));
  EXPECT_THAT(tiff_samples({{2, 1}, 1, 4}, {0x1f}), ElementsAre(17, 255));
  EXPECT_THAT(tiff_samples({{2, 1}, 1, 12}, {0xff, 0xf0, 0x01}), ElementsAre(65535, 16));
  EXPECT_THAT(tiff_samples({{1, 1}, 1, 32}, {255, 255, 255, 255}), ElementsAre(1));
  EXPECT_THAT(tiff_samples({{2, 1}, 1, 16, black, floats}, {0, 0x38, 0, 0xc0}),
              ElementsAre(0.5, -2));
  EXPECT_THAT(tiff_samples({{2, 1}, 1, 8, black, signs}, {127, 129}), ElementsAre(1, -1));
  EXPECT_THAT(tiff_samples({{1, 1}, 4, 8, PHOTOMETRIC_SEPARATED}, {0, 127, 255, 51}),
              ElementsAre(204, 102, 0));
}

TEST(Tiff, YcbcrKeepsItsStoredRowOrderAndOrientation) {
  const auto set_more = [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTRIGHT);
  };
  Decoder decoder = decoder_of(
      libtiff_file({{1, 2}, 3, 8, PHOTOMETRIC_YCBCR, set_more}, {{10, 128, 128, 90, 128, 128}}));
  EXPECT_EQ(decoder.frame().orientation, 3);
  EXPECT_THAT(numbers_of(decoder.read_image().view()), ElementsAre(10, 10, 10, 90, 90, 90));
}

/// Cuts 16-bit RGB into blocks, which repeat its edges where they overhang.
std::vector<Bytes> cut_into_blocks(View image, Size block, bool planar) {
  const auto [width, height] = image.shape.size;
  const std::size_t step = planar ? 2 : 6;
  std::vector<Bytes> blocks;
  for (std::size_t start = 0; start < 6; start += step) {
    for (int top = 0; top < height; top += block.height) {
      for (int left = 0; left < width; left += block.width) {
        Bytes& bytes = blocks.emplace_back();
        for (int i = 0; i < block.pixels(); ++i) {
          const std::size_t x = std::min(left + i % block.width, width - 1);
          append(bytes,
                 bytes_at(image.row(std::min(top + i / block.width, height - 1)) + 6 * x + start,
                          step));
        }
      }
    }
  }
  return blocks;
}

TEST(Tiff, StripsTilesAndPlanesInEitherByteOrderAgree) {
  std::mt19937 random(9);
  const Image image = noise_image({{37, 21}, {3, Depth::u16}}, random);
  for (int variant = 0; variant < 8; ++variant) {
    const bool tiled = (variant & 1) != 0;
    const bool planar = (variant & 2) != 0;
    const Size block = tiled ? Size{16, 16} : Size{37, 7};
    const auto set_more = [&](TIFF* tiff) {
      TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
      TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                   planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
      TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height);
      if (tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block.width);
      }
    };
    const Bytes file =
        libtiff_file({{37, 21}, 3, 16, PHOTOMETRIC_RGB, set_more, variant < 4 ? "wl" : "wb8"},
                     cut_into_blocks(image.view(), block, planar));
    EXPECT_EQ(largest_error(decode(file).view(), image.view()), 0) << variant;
  }
}

TEST(Tiff, CompressionShrinksTheFileAndKeepsTheSamples) {
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    const Image image = wave_image({{120, 50}, {4, depth}});
    for (const auto compression : {TiffCompression::deflate, TiffCompression::lzw}) {
      const Bytes file = encode_image(image.view(), FileFormat::tiff, {.compression = compression});
      EXPECT_LT(file.size(), image.shape().bytes());
      EXPECT_EQ(largest_error(decode(file).view(), image.view()), 0);
    }
  }
}

TEST(Tiff, APreviewIsNotPassedOffAsThePicture) {
  const TiffRecipe preview{.size = {1, 1},
                           .set_more = with_tag(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)};
  EXPECT_THAT(decoding_error(libtiff_file(preview, {{0}})), HasSubstr("preview"));
}

} // namespace
} // namespace texel::codec_test
