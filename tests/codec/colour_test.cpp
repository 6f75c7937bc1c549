#include "codec/colour.hpp"
#include "codec/support.hpp"

#include <lcms2.h>

namespace texel::codec_test {
namespace {

const ColourSpace display_p3{.cicp = {{12, 13}}};
// Worked out from the two spaces' matrices.
const Numbers p3_orange = {200, 100, 50};
const Numbers orange_in_srgb = {215, 93, 31};

Bytes saved_profile(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  Bytes icc(size);
  cmsSaveProfileToMem(profile, icc.data(), &size);
  cmsCloseProfile(profile);
  return icc;
}

void fit_colour(Decoder& decoder, FileFormat target, Format stored) {
  if (!can_keep(decoder.frame().colour, target, stored)) {
    decoder.convert_to_srgb();
  }
}

/// Converts as the batch does, for pixels that need no other change.
Bytes transcode(ByteSpan file, FileFormat target) {
  Decoder decoder = decoder_of(file);
  fit_colour(decoder, target, decoder.frame().shape.format);
  const Image image = decoder.read_image();
  return encode_frames({image.view()}, target, decoder.frame(), {.quality = 100});
}

TEST(Colour, PixelsAndProfileAgreeInEveryFormat) {
  const Image image = image_of({{32, 32}}, p3_orange);
  const Image expected = image_of({{32, 32}}, orange_in_srgb);
  const ColourSpace as_profile{.icc = icc_profile_of(display_p3, 3)};
  for (const FileFormat format : writable_formats()) {
    if (storable_format(format, {3}) != Format{3}) {
      continue;
    }
    for (const ColourSpace& colour : {display_p3, as_profile}) {
      SCOPED_TRACE(name_of(format));
      const Bytes file = transcode(encode_image(image.view(), FileFormat::png, {}, colour), format);
      Decoder decoder = decoder_of(file);
      if (!colour.cicp && format != FileFormat::jxl) { // It stores a usual profile by its codes.
        EXPECT_EQ(decoder.frame().colour, traits_of(format).has_profile ? colour : ColourSpace{});
      }
      decoder.convert_to_srgb();
      // YCbCr rounds by a level or two, which the conversion doubles in the dark blue.
      EXPECT_LE(largest_error(decoder.read_image().view(), expected.view()), 4);
    }
  }
}

TEST(Colour, ConversionKeepsDepthAndAlpha) {
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    const double level = white_level(depth) / 255;
    const Image image =
        image_of({{1, 1}, {4, depth}}, {200 * level, 100 * level, 50 * level, 9 * level});
    const Image converted =
        decode_as_srgb(encode_image(image.view(), FileFormat::tiff, {}, display_p3));
    const Image expected =
        image_of(image.shape(), {215 * level, 93 * level, 31 * level, 9 * level});
    EXPECT_LE(largest_error(converted.view(), expected.view()), level);
  }
}

TEST(Colour, AProfileThatNoLongerFitsIsConverted) {
  const ColourSpace linear_grey{.icc = icc_profile_of({.gamma = 1}, 1)};
  const Image grey = image_of({{3, 1}, {2}}, {1, 5, 128, 6, 255, 7});
  Decoder decoder = decoder_of(encode_image(grey.view(), FileFormat::png, {}, linear_grey));
  fit_colour(decoder, FileFormat::jpeg, {1});
  EXPECT_EQ(decoder.frame().colour, linear_grey);
  fit_colour(decoder, FileFormat::jpeg, {3});
  EXPECT_EQ(decoder.frame().colour, ColourSpace{});
  EXPECT_THAT(numbers_of(decoder.read_image().view()), ElementsAre(13, 5, 188, 6, 255, 7));

  decoder = decoder_of(
      encode_image(image_of({{8, 8}}, p3_orange).view(), FileFormat::jpeg, {}, display_p3));
  EXPECT_FALSE(decoder.converts_samples());
  EXPECT_THROW(encode_image(grey.view(), FileFormat::png, {}, decoder.frame().colour), Error);
  fit_colour(decoder, FileFormat::png, {1});
  EXPECT_EQ(decoder.frame().colour, ColourSpace{});
  EXPECT_TRUE(decoder.converts_samples());
}

TEST(Colour, PngChunksAreKeptOrBecomeAProfile) {
  const Bytes linear =
      png_of({1, 1}, 8, 0,
             {{"gAMA", big_endian_words({100000})},
              {"cHRM", big_endian_words({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})},
              {"IDAT", deflated(Bytes{0, 128})}});
  const ColourSpace kept = decoder_of(transcode(linear, FileFormat::png)).frame().colour;
  EXPECT_EQ(kept, (ColourSpace{
                      .gamma = 1,
                      .chromaticities = {{0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}}}));
  EXPECT_THAT(numbers_of(decode(transcode(linear, FileFormat::tiff)).view()), ElementsAre(128));
  EXPECT_THAT(numbers_of(decode_as_srgb(transcode(linear, FileFormat::tiff)).view()),
              ElementsAre(188));
  EXPECT_THAT(numbers_of(decode(transcode(linear, FileFormat::pgm)).view()), ElementsAre(188));
}

TEST(Colour, TheManyWaysToSaySrgbChangeNoPixel) {
  std::mt19937 random(10);
  const Image image = noise_image({{20, 20}, {3, Depth::u16}}, random);
  for (const ColourSpace& colour :
       {ColourSpace{.gamma = 0.45455}, ColourSpace{.srgb_intent = 0, .gamma = 1},
        ColourSpace{.cicp = {{1, 13}}},
        ColourSpace{.icc = saved_profile(cmsCreate_sRGBProfile())}}) {
    const Bytes file = encode_image(image.view(), FileFormat::png, {}, colour);
    EXPECT_EQ(decoder_of(file).frame().colour, colour);
    EXPECT_EQ(largest_error(decode_as_srgb(file).view(), image.view()), 0);
  }
}

TEST(Colour, HdrReferenceWhiteBecomesWhite) {
  // Reference white is at 58% in PQ and 75% in HLG; 18% grey is at 41.2% and 37.8%.
  for (const auto& [transfer, signal] :
       {std::pair{16, Numbers{0.581, 0.412}}, {18, {0.75, 0.378}}}) {
    const Image image = image_of({{2, 1}, {1, Depth::u16}}, {signal[0] * 65535, signal[1] * 65535});
    const Numbers converted = numbers_of(
        decode_as_srgb(encode_image(image.view(), FileFormat::png, {}, {.cicp = {{9, transfer}}}))
            .view());
    EXPECT_NEAR(converted[0] / 257, 255, 1);
    EXPECT_NEAR(converted[1] / 257, 118, 1.5);
  }
}

/// A press that prints mid grey unless all four inks are used, as only the profile can tell.
Bytes grey_press_profile() {
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 2.1);
  cmsSetDeviceClass(profile, cmsSigOutputClass);
  cmsSetColorSpace(profile, cmsSigCmykData);
  cmsSetPCS(profile, cmsSigLabData);
  std::vector<cmsUInt16Number> lab(std::size_t{16} * 3, 0x8000);
  lab.at(std::size_t{15} * 3) = 0;
  cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocCLut16bit(nullptr, 2, 4, 3, lab.data()));
  cmsWriteTag(profile, cmsSigAToB0Tag, table);
  cmsPipelineFree(table);
  return saved_profile(profile);
}

TEST(Colour, CmykGoesThroughItsProfile) {
  Image pixel({{1, 1}, {4}});
  const Bytes inks = {255, 0, 30, 0, 77};
  CmykConverter(grey_press_profile(), {4}).convert(inks.data(), pixel.view());
  // Lightness 50 is level 119.
  EXPECT_LE(largest_error(pixel.view(), image_of(pixel.shape(), {119, 119, 119, 77}).view()), 1);
}

TEST(Colour, AProfileThatCannotBeUsedIsAnErrorOnlyWhenNeeded) {
  Bytes icc = icc_profile_of(display_p3, 3);
  icc.resize(140);
  const Bytes file = encode_image(wave_image({{2, 2}}).view(), FileFormat::png, {}, {.icc = icc});
  EXPECT_EQ(decoder_of(transcode(file, FileFormat::jpeg)).frame().colour.icc, icc);
  EXPECT_THAT(error_of([&] { transcode(file, FileFormat::ppm); }), HasSubstr("colour profile"));
}

} // namespace
} // namespace texel::codec_test
