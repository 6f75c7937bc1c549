// Results that image tools are known to get wrong, from file to file.

#include "cli/program.hpp"
#include "cli/samples.hpp"

#include <cmath>

namespace texel::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr Format grey8{.channels = 1};

class Pixels : public InScratchFolder {
protected:
  static Image convert(const Image& source, const std::string& options,
                       const std::string& output = "out.png") {
    save("in.png", source);
    return converted("in.png", options, output);
  }

  static Image converted(const std::string& input, const std::string& options,
                         const std::string& output) {
    EXPECT_THAT(shell("texel convert " + input + " --overwrite -o " + output + " " + options),
                succeeds());
    return load_image(output).image;
  }
};

TEST_F(Pixels, TheOtherSideRoundsHalfUpToAtLeastOne) {
  const auto planned = [](Size size, const std::string& geometry) {
    save_black("in.ppm", size);
    return shell("texel convert in.ppm -o out.png --dry-run --resize " + geometry).out;
  };
  EXPECT_EQ(planned({1024, 683}, "100"), "in.ppm -> out.png (100x67)\n");
  EXPECT_EQ(planned({5920, 6736}, "x480"), "in.ppm -> out.png (422x480)\n");
  EXPECT_EQ(planned({1000, 1}, "100x100"), "in.ppm -> out.png (100x1)\n");
}

TEST_F(Pixels, NearestTakesPixelCentres) {
  const Image row = tiled({{5, 1}, grey8}, {0, 1, 2, 3, 4});
  EXPECT_THAT(samples_of(convert(row, "--resize 3 --filter NEAREST")), ElementsAre(0, 2, 4));
}

TEST_F(Pixels, ShrinkingAveragesFineStripes) {
  const Image result = convert(tiled({{96, 96}, grey8}, {255, 0, 0}), "--resize 32x32");
  EXPECT_THAT(samples_of(Image::copy_of(result.view().region({4, 0, 24, 32}))), Each(85));
}

TEST_F(Pixels, ResizingToTheSameSizeChangesNothing) {
  const Image source = scene({37, 23});
  EXPECT_EQ(samples_of(convert(source, "--resize 37x23")), samples_of(source));
}

TEST_F(Pixels, ACheckerboardHalvesToGreyOnStoredValuesOrInLinearLight) {
  const Image board =
      painted({{32, 32}, grey8}, [](int x, int y, int) { return (x + y) % 2 * 255; });
  EXPECT_THAT(samples_of(convert(board, "--resize 50% --filter box")), Each(128));
  EXPECT_THAT(samples_of(convert(board, "--resize 50% --filter box --linear")), Each(188));
}

TEST_F(Pixels, TransparentPixelsLendNoColour) {
  const Image pair = tiled({{2, 1}, {.channels = 4}}, {255, 255, 255, 255, 0, 0, 0, 0});
  EXPECT_THAT(samples_of(convert(pair, "--resize 1x1")), ElementsAre(255, 255, 255, 128));
}

TEST_F(Pixels, AlphaIsLaidOverTheBackgroundWhereTheFormatHasNone) {
  const Image clear_red = tiled({{1, 1}, {.channels = 4}}, {255, 0, 0, 0});
  EXPECT_THAT(samples_of(convert(clear_red, "", "out.jpg")), Each(255));
  EXPECT_THAT(samples_of(convert(clear_red, "--background '#0080ff'", "out.ppm")),
              ElementsAre(0, 128, 255));
}

TEST_F(Pixels, SixteenBitsAreKeptOrRounded) {
  const Image deep = tiled({{4, 1}, {1, Depth::u16}}, {0, 257, 32896, 65535});
  EXPECT_THAT(samples_of(convert(deep, "")), ElementsAre(0, 257, 32896, 65535));
  EXPECT_THAT(samples_of(convert(deep, "--depth 8")), ElementsAre(0, 1, 128, 255));
  EXPECT_THAT(samples_of(convert(deep, "", "out.tga")), ElementsAre(0, 1, 128, 255));
}

TEST_F(Pixels, OperationsApplyInTheOrderTypedAndMayRepeat) {
  const Image row = tiled({{5, 1}, grey8}, {0, 1, 2, 3, 4});
  EXPECT_THAT(samples_of(convert(row, "--crop 4x1+0+0 --flip h --crop=2x1+0+0")),
              ElementsAre(3, 2));
  EXPECT_THAT(samples_of(convert(row, "--flip h --crop 4x1+0+0 --rotate -180")),
              ElementsAre(1, 2, 3, 4));
}

TEST_F(Pixels, AnImageWiderThanAnImageObjectHasNoSeam) {
  const int widest = shell("texel devices --json").json_lines().at(0).at(0)["largest_image_width"];
  const auto ramp = [](int x, int, int) { return 2 * std::abs(x % 200 - 100); };
  const Image source = painted({{widest + 1, 3}, grey8}, ramp);
  const std::vector<int> result =
      samples_of(convert(source, "--device 0 --layout image --convolve 1,0,1"));
  for (int x = 1; x < widest; ++x) {
    ASSERT_EQ(result.at(x), (ramp(x - 1, 0, 0) + ramp(x + 1, 0, 0)) / 2) << x;
  }
}

TEST_F(Pixels, StripesOfAnyPeriodShrinkAsAfterAFullDecode) {
  // The period grows from 2 to 34 pixels down the picture, and the angle turns across it.
  const Image stripes = painted({{640, 480}, {}}, [](int x, int y, int channel) {
    const double along = x * std::cos(x / 400.0) + y * std::sin(x / 400.0);
    return static_cast<int>(128 + 127 * std::sin(along * 6.283 / (2 + y / 15.0) + channel));
  });
  save("sequential.jpg", stripes, {.quality = 90, .chroma = Chroma::half});
  save("progressive.jpg", stripes, {.progressive = true});
  save("lossy.jp2", stripes);
  for (const std::string input : {"sequential.jpg", "progressive.jpg", "lossy.jp2"}) {
    const Image expected = convert(load_image(input).image, "--resize 41");
    EXPECT_EQ(samples_of(converted(input, "--resize 41", "direct.png")), samples_of(expected))
        << input;
  }
}

TEST_F(Pixels, ALargeJpegGivesTheSameBytesByEitherDecoder) {
  save("tile.png", scene({120, 100}));
  ASSERT_THAT(shell("texel convert tile.png -o in.jpg --resize 2700"), succeeds());
  EXPECT_THAT(shell("texel convert in.jpg -o a --widths 300,700 --profile").out,
              testing::HasSubstr("1 by the kernels"));
  EXPECT_THAT(shell("texel convert in.jpg -o b --widths 300,700 --profile --exact").out,
              testing::HasSubstr("1 by libjpeg"));
  EXPECT_THAT(shell("diff -r a b"), succeeds());
}

TEST_F(Pixels, AnIrregularJpegGoesToLibjpeg) {
  save("in.jpg", scene({120, 100}));
  EXPECT_THAT(shell("head -c -2 in.jpg | texel convert - -o open.png --profile").out,
              testing::HasSubstr("after the kernels gave up"));
  EXPECT_EQ(samples_in("open.png"), samples_in("in.jpg"));
}

} // namespace
} // namespace texel::test
