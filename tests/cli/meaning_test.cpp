// Samples come out as they went in, or rightly converted.

#include "cli/forged.hpp"

#include "codec/colour.hpp"
#include "core/text.hpp"

#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

namespace texel::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using Numbers = std::vector<double>;

using Meaning = InScratchFolder;

constexpr int grey_tiff = 1;
constexpr int rgb_tiff = 2;
constexpr std::uint16_t extra_samples = 338;

auto near(double tolerance, const Numbers& expected) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

/// The first pixel of the result.
Numbers converted(const std::string& input, const std::string& output,
                  const std::string& options = "") {
  EXPECT_THAT(shell("texel convert --overwrite " + input + " -o " + output + " " + options),
              succeeds());
  return vips_pixel(output);
}

void save_exr(const std::string& path, const Imf::Header& header, Imf::Rgba pixel,
              Imf::RgbaChannels channels = Imf::WRITE_RGBA) {
  const Imath::Box2i& data = header.dataWindow();
  const std::vector row(data.max.x + 1, pixel);
  Imf::RgbaOutputFile file(path.c_str(), header, channels);
  file.setFrameBuffer(row.data(), 1, 0);
  file.writePixels(data.size().y + 1);
}

TEST_F(Meaning, AnUnspecifiedChannelIsDataAndNotAlpha) {
  save_tiff<std::uint8_t>("padded.tif", {16, 16}, 4, rgb_tiff, {200, 30, 30, 0},
                          {short_field(extra_samples, 0)});
  EXPECT_THAT(converted("padded.tif", "a.jpg"), near(2, {200, 30, 30}));
  save_tiff<std::uint8_t>("infrared.tif", {16, 16}, 4, rgb_tiff, {200, 30, 30, 9},
                          {short_field(extra_samples, 0)});
  for (const std::string options : {"", "--dry-run"}) {
    EXPECT_THAT(shell("texel convert infrared.tif -o a.png " + options),
                exits(1, "1 channel", "--allow-loss"));
  }
  EXPECT_THAT(converted("infrared.tif", "a.png", "--allow-loss"), ElementsAre(200, 30, 30));
  save_tiff<std::uint8_t>("untagged.tif", {16, 16}, 4, rgb_tiff, {200, 30, 30, 9});
  EXPECT_THAT(converted("untagged.tif", "a.png"), ElementsAre(200, 30, 30, 9));
}

TEST_F(Meaning, EveryBandIsKeptAndFilteredAlone) {
  const std::vector<std::uint16_t> two_pixels = {10, 20, 30, 0,    50, 60, 70, 80,
                                                 30, 40, 50, 9000, 70, 80, 90, 100};
  save_tiff("a.tif", {2, 2}, 8, grey_tiff, two_pixels,
            {field_of(extra_samples, TagType::u16, std::vector<std::uint16_t>(7))});
  const Numbers means = {20, 30, 40, 4500, 60, 70, 80, 90};
  EXPECT_EQ(converted("a.tif", "b.tif", "--resize 50%"), means);
  ASSERT_THAT(
      shell(
          "texel convert a.tif -o a.jp2 --lossless && texel convert a.tif -o a.exr --depth float"),
      succeeds());
  EXPECT_EQ(converted("a.jp2", "b.tif", "--resize 50%"), means);
  EXPECT_EQ(converted("a.exr", "b.tif").size(), 8U);
}

TEST_F(Meaning, SignedAndWideIntegersKeepTheirValues) {
  save_tiff<std::int16_t>("height.tif", {2, 2}, 1, grey_tiff, {-400, 3600});
  EXPECT_THAT(converted("height.tif", "a.tif"), ElementsAre(-400));
  EXPECT_THAT(converted("height.tif", "a.tif", "--resize 50%"), ElementsAre(1600));
  EXPECT_EQ(vips_header("a.tif", "format"), vips_header("height.tif", "format"));
  EXPECT_THAT(converted("height.tif", "a.tif", "--depth float"), ElementsAre(-400));
  EXPECT_THAT(shell("texel convert height.tif -o a.png"), exits(1, "-400", "--normalize"));
  EXPECT_THAT(converted("height.tif", "a.png", "--normalize --flip h"), ElementsAre(65535));

  save_tiff<std::int32_t>("labels.tif", {2, 2}, 1, grey_tiff, {301, -16'777'216});
  EXPECT_THAT(converted("labels.tif", "a.tif", "--flip v"), ElementsAre(301));
  EXPECT_EQ(vips_header("a.tif", "format"), vips_header("labels.tif", "format"));
  save_tiff<std::int32_t>("labels.tif", {2, 2}, 1, grey_tiff, {301, 7});
  EXPECT_THAT(converted("labels.tif", "a.png"), ElementsAre(301));
  save_tiff<std::uint32_t>("wide.tif", {2, 2}, 1, grey_tiff, {16'777'217});
  EXPECT_THAT(shell("texel convert wide.tif -o b.tif"), exits(1, "floats cannot hold"));
}

TEST_F(Meaning, IndicesSurviveMovesAndColoursSurviveBlends) {
  for (const std::string from : {"png", "tif", "gif", "bmp"}) {
    save_label_mask("mask." + from);
    for (const std::string to : {"png", "tif", "gif", "bmp"}) {
      SCOPED_TRACE(from + " to " + to);
      const std::string convert = "texel convert --overwrite mask." + from + " -o out." + to;
      ASSERT_THAT(shell(convert + " --crop 8x2 --resize 50% --filter nearest --invert"),
                  succeeds());
      EXPECT_THAT(indices_in("out." + to), ElementsAre(0, 1, 15, 255));
      EXPECT_EQ(samples_in("out." + to).at(1), 255 - 40);
      ASSERT_THAT(shell(convert + " --resize 1x1! --filter box"), succeeds());
      EXPECT_THAT(samples_in("out." + to), ElementsAre(67, 40, 200));
    }
  }
}

TEST_F(Meaning, ExifCanSayAdobeRgb) {
  save("a.jpg", tiled({{16, 16}}, {201, 60, 50}), {.quality = 100});
  ASSERT_THAT(shell("exiftool -q -n -ColorSpace=65535 -InteropIndex=R03 a.jpg"), succeeds());
  EXPECT_THAT(converted("a.jpg", "srgb.png", "--srgb --keep-metadata"), near(2, {232, 57, 46}));
  EXPECT_EQ(tags_in("srgb.png")["InteropIFD:InteropIndex"], "R98");
  EXPECT_THAT(converted("a.jpg", "tagged.png"), near(1, {201, 60, 50}));
  EXPECT_THAT(converted("tagged.png", "a.ppm"), near(2, {232, 57, 46}));
}

TEST_F(Meaning, LabAndCmykBecomeSrgb) {
  constexpr int lab_tiff = 8;
  save_tiff<std::uint8_t>("grey.tif", {2, 2}, 3, lab_tiff, {128, 0, 0});
  EXPECT_THAT(converted("grey.tif", "a.png"), ElementsAre(119, 119, 119));
  save_tiff<std::uint16_t>("white.tif", {2, 2}, 3, lab_tiff, {65535, 0, 0});
  EXPECT_THAT(converted("white.tif", "a.png", "--depth 8"), ElementsAre(255, 255, 255));
  save_tiff<std::uint8_t>("blue.tif", {2, 2}, 3, lab_tiff, {75, 68, 256 - 112});
  EXPECT_THAT(converted("blue.tif", "a.png"), near(4, {0, 0, 255}));
  save_tiff<std::uint8_t>("cyan.tif", {2, 2}, 5, 5, {128, 0, 0, 0, 128},
                          {short_field(extra_samples, 1)});
  EXPECT_THAT(converted("cyan.tif", "a.png"), ElementsAre(0, 255, 255, 128));
}

/// libvips gives every OpenEXR file an alpha, on a scale that differs between its releases.
Numbers rgb(Numbers pixel) {
  pixel.resize(3);
  return pixel;
}

TEST_F(Meaning, LinearLightIsEncodedAndDecoded) {
  save_exr("a.exr", Imf::Header(4, 4), {0.18F, 0.18F, 0.18F}, Imf::WRITE_RGB);
  const Numbers middle_grey = {118, 118, 118};
  EXPECT_EQ(converted("a.exr", "a.png", "--depth 8 --resize 50%"), middle_grey);
  EXPECT_THAT(rgb(converted("a.png", "back.exr")), near(0.002, {0.18, 0.18, 0.18}));
  converted("a.exr", "a.hdr");
  EXPECT_THAT(converted("a.hdr", "a.jpg"), near(1, middle_grey));
  write_file("exposed.hdr",
             replaced(file_text("a.hdr"), "FORMAT", "EXPOSURE=4\nEXPOSURE=0.5\nFORMAT"));
  EXPECT_THAT(rgb(converted("exposed.hdr", "b.exr")), near(0.001, {0.09, 0.09, 0.09}));

  save_tiff<float>("linear.tif", {2, 2}, 3, rgb_tiff, {0.18F, 1, 4},
                   {{34675, TagType::opaque, icc_profile_of({.gamma = 1}, 3)}});
  EXPECT_THAT(rgb(converted("linear.tif", "b.exr")), near(0.002, {0.18, 1, 4}));
  EXPECT_THAT(converted("linear.tif", "b.png", "--depth 8"), ElementsAre(118, 255, 255));
}

TEST_F(Meaning, LinearGoesByEachFilesOwnCurve) {
  const Image stripes = tiled({{2, 2}, {3, Depth::u16}}, {0, 0, 0, 65535, 65535, 65535});
  for (const auto& [colour, half] : {std::pair{ColourSpace{}, 0.7354},
                                     {{.gamma = 1}, 0.5},
                                     {{.icc = icc_profile_of({.gamma = 1 / 1.8}, 3)}, 0.6804},
                                     {{.cicp = {{9, 16}}}, 0.9265}}) {
    save("a.png", stripes, {}, colour);
    EXPECT_NEAR(converted("a.png", "b.png", "--resize 50% --linear").at(0) / 65535, half, 0.001);
  }
  ASSERT_THAT(shell("texel convert a.png -o a.ppm && texel convert a.ppm -o a.hdr && texel convert "
                    "a.hdr -o b.hdr --resize 50% --linear"),
              succeeds());
  EXPECT_NEAR(converted("b.hdr", "b.exr").at(0), 0.5, 0.005);
}

TEST_F(Meaning, OpenExrKeepsItsWindowGlowAndColours) {
  save_exr("window.exr", Imf::Header(200, 100, {{50, 20}, {89, 59}}), {0.5F, 0.25F, 0, 1});
  EXPECT_THAT(converted("window.exr", "a.exr"), ElementsAre(0, 0, 0, 0));
  EXPECT_EQ(size_in("a.exr"), (Size{200, 100}));
  EXPECT_THAT(rgb(vips_pixel("a.exr", 50, 20)), ElementsAre(0.5, 0.25, 0));

  save_exr("glow.exr", Imf::Header(8, 8), {2, 1, 0.5F, 0});
  EXPECT_THAT(converted("glow.exr", "a.exr", "--resize 50%"), ElementsAre(2, 1, 0.5, 0));
  save_exr("chroma.exr", Imf::Header(32, 32), {0.5F, 0.2F, 0.1F}, Imf::WRITE_YC);
  EXPECT_THAT(rgb(converted("chroma.exr", "a.exr")), near(0.002, {0.5, 0.2, 0.1}));

  Imf::Header p3(4, 4);
  Imf::addChromaticities(p3, {{0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}, {0.3127F, 0.329F}});
  save_exr("p3.exr", p3, {0.5776F, 0.1274F, 0.0319F}, Imf::WRITE_RGB); // 200, 100 and 50
  for (const std::string name : {"kept.exr", "kept.hdr"}) {
    converted("p3.exr", name);
    EXPECT_THAT(converted(name, "a.png", "--depth 8"), near(3, {215, 93, 31})) << name;
  }
}

TEST_F(Meaning, RangeAndCurveAreTakenFromWhereTheyAreSaid) {
  save("narrow.png", tiled({{2, 2}}, {16, 126, 235}));
  add_chunk("narrow.png", "cICP", "\1\x0d\0\0"s);
  EXPECT_THAT(converted("narrow.png", "a.png"), ElementsAre(0, 128, 255));
  for (const std::string name : {"pq.avif", "pq.heic"}) {
    save(name, tiled({{64, 64}, {3, Depth::u16}}, {30000}), {}, {.cicp = {{9, 16}}});
    write_file(name, replaced(file_text(name), "colr", "free"));
    EXPECT_EQ(shell("texel info --json " + name).json_lines().at(0)["profile"], "BT.2020 PQ")
        << name;
  }
}

} // namespace
} // namespace texel::test
