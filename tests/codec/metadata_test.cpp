#include "codec/metadata.hpp"
#include "codec/support.hpp"

namespace texel::codec_test {
namespace {

Bytes exif_entry(int tag, int type, std::uint32_t count, std::uint32_t value) {
  return big_endian_words({std::uint32_t(tag) << 16 | type, count, value});
}

/// Big-endian EXIF with a camera, a width, a place and a preview.
Bytes camera_exif(std::uint32_t orientation) {
  Bytes exif = joined({"MM\0*", 4}, big_endian_words({8}));
  const auto add_directory = [&](const std::vector<Bytes>& entries, std::uint32_t next) {
    append_big_endian(exif, entries.size(), 2);
    for (const Bytes& entry : entries) {
      append(exif, entry);
    }
    append_big_endian(exif, next, 4);
  };
  add_directory({exif_entry(0x10f, 2, 8, 128), exif_entry(0x112, 3, 1, orientation << 16),
                 exif_entry(0x8769, 4, 1, 62), exif_entry(0x8825, 4, 1, 80)},
                98);
  add_directory({exif_entry(0xa002, 4, 1, 4000)}, 0);
  add_directory({exif_entry(0x12, 2, 8, 136)}, 0);
  add_directory({exif_entry(0x201, 4, 1, 144), exif_entry(0x202, 4, 1, 10)}, 0);
  append(exif, bytes_of({"Camera!\0Atlanti\0\xff\xd8\xffPREVIEW", 26}));
  return exif;
}

constexpr std::string_view camera_xmp =
    "<x:xmpmeta><rdf:Description tiff:Orientation='6' exif:GPSLatitude='51,30N'>"
    "<exif:PixelXDimension>4000</exif:PixelXDimension>"
    "<xmp:Thumbnails><xmpGImg:image>PREVIEW</xmpGImg:image></xmp:Thumbnails>"
    "</rdf:Description></x:xmpmeta>";

Bytes with_app1(const Bytes& jpeg, std::string_view prefix, ByteSpan data) {
  Bytes file = {0xff, 0xd8, 0xff, 0xe1};
  append_big_endian(file, 2 + prefix.size() + data.size(), 2);
  append(file, joined(prefix, data));
  append(file, ByteSpan(jpeg).subspan(2));
  return file;
}

/// Its XMP comes before its EXIF.
Bytes camera_jpeg(int orientation) {
  const Bytes plain = encode_image(wave_image({{8, 8}}).view(), FileFormat::jpeg);
  return with_app1(with_app1(plain, exif_prefix, camera_exif(orientation)),
                   {"http://ns.adobe.com/xap/1.0/\0", 29}, bytes_of(camera_xmp));
}

TEST(Metadata, EveryOrientationIsReported) {
  for (int value = 0; value <= 9; ++value) {
    EXPECT_EQ(decoder_of(camera_jpeg(value)).frame().orientation, value % 9 == 0 ? 1 : value);
  }
  const Bytes png = png_of({1, 1}, 8, 0, {{"IDAT", deflated(Bytes(2))}, {"eXIf", camera_exif(8)}});
  EXPECT_EQ(decoder_of(png).frame().orientation, 8);
}

TEST(Metadata, NothingIsWrittenUnlessAskedFor) {
  const Frame frame = decoder_of(camera_jpeg(6)).frame();
  for (const FileFormat format : writable_formats()) {
    const Image image = wave_image({{40, 32}, storable_format(format, {3})});
    const Bytes file = encode_frames({image.view()}, format, frame);
    for (const char* secret : {"Camera!", "Atlanti", "51,30N", "PREVIEW"}) {
      EXPECT_EQ(text_of(file).find(secret), std::string_view::npos) << name_of(format);
    }
    EXPECT_EQ(decoder_of(file).frame().orientation, 1);
  }
}

TEST(Metadata, KeptMetadataIsCorrectedAndHasNoPreview) {
  const Frame frame = decoder_of(camera_jpeg(6)).frame();
  const Image image = wave_image({{40, 32}, {3}});
  for (const FileFormat format : writable_formats()) {
    if (!traits_of(format).has_metadata) {
      continue;
    }
    SCOPED_TRACE(name_of(format));
    const Bytes file = encode_frames({image.view()}, format, frame, {.keep_metadata = true});
    EXPECT_EQ(text_of(file).find("PREVIEW"), std::string_view::npos);
    const Frame kept = decoder_of(file).frame();
    const std::string exif(text_of(kept.exif));
    EXPECT_EQ(kept.orientation, 1);
    EXPECT_THAT(exif, HasSubstr("Camera!"));
    EXPECT_THAT(exif, HasSubstr("Atlanti"));
    EXPECT_THAT(exif, HasSubstr(std::string(text_of(exif_entry(0xa002, 4, 1, 40)))));
    EXPECT_THAT(exif, Not(HasSubstr(std::string(text_of(exif_entry(0x112, 3, 1, 6 << 16))))));
    EXPECT_EQ(text_of(kept.xmp),
              "<x:xmpmeta><rdf:Description tiff:Orientation=\"1\" exif:GPSLatitude='51,30N'>"
              "<exif:PixelXDimension>40</exif:PixelXDimension></rdf:Description></x:xmpmeta>");
  }
}

TEST(Metadata, DensityIsKeptOnRequestAndTurnsWithTheImage) {
  const Image image = wave_image({{2, 2}});
  const Frame frame{.orientation = 6, .density = {{300, 150}}};
  for (const FileFormat format : {FileFormat::jpeg, FileFormat::png, FileFormat::tiff}) {
    EXPECT_FALSE(decoder_of(encode_frames({image.view()}, format, frame)).frame().density);
    const Bytes file = encode_frames({image.view()}, format, frame, {.keep_metadata = true});
    const Density kept = decoder_of(file).frame().density.value_or(Density{});
    EXPECT_NEAR(kept.across, 150, 0.02);
    EXPECT_NEAR(kept.down, 300, 0.02);
  }
}

TEST(Metadata, TextAndIptcAreKeptOnRequestInTheirOwnFormat) {
  const Image image = wave_image({{1, 1}, {1}});
  const auto rewritten = [&](const Bytes& file, FileFormat format, bool keep) {
    const Frame frame = decoder_of(file).frame();
    return std::string(
        text_of(encode_frames({image.view()}, format, frame, {.keep_metadata = keep})));
  };
  const Bytes png = png_of({1, 1}, 8, 0,
                           {{"IDAT", deflated(Bytes(2))},
                            {"tEXt", copy_of(bytes_of({"Author\0Ada", 10}))},
                            {"tEXt", copy_of(bytes_of({"Raw profile type exif\0PREVIEW", 29}))}});
  EXPECT_THAT(rewritten(png, FileFormat::png, true),
              testing::AllOf(HasSubstr("Ada"), Not(HasSubstr("PREVIEW"))));
  EXPECT_THAT(rewritten(png, FileFormat::png, false), Not(HasSubstr("Ada")));
  EXPECT_THAT(rewritten(png, FileFormat::jpeg, true), Not(HasSubstr("Ada")));

  const std::string resources("8BIM\x04\x0c\0\0\0\0\0\x07PREVIEW\0"
                              "8BIM\x04\x04\0\0\0\0\0\x04"
                              "Oslo",
                              36);
  const std::vector<Note> notes = {{FileFormat::jpeg, "IPTC", copy_of(bytes_of(resources))},
                                   {FileFormat::jpeg, "comment", copy_of(bytes_of("Sunset"))}};
  const Bytes jpeg =
      encode_frames({image.view()}, FileFormat::jpeg, {.notes = notes}, {.keep_metadata = true});
  EXPECT_THAT(rewritten(jpeg, FileFormat::jpeg, true),
              testing::AllOf(HasSubstr("Oslo"), HasSubstr("Sunset"), Not(HasSubstr("PREVIEW"))));
  EXPECT_THAT(rewritten(jpeg, FileFormat::jpeg, false), Not(HasSubstr("Oslo")));
}

std::string xmp_for_5x4(std::string_view xmp) {
  return std::string(text_of(corrected_xmp(bytes_of(xmp), {5, 4})));
}

TEST(Metadata, XmpPropertiesAreFoundUnderAnyPrefixAndNoOtherName) {
  EXPECT_EQ(xmp_for_5x4("<t:ImageWidth xmlns:t='http://ns.adobe.com/tiff/1.0/'>9</t:ImageWidth>"),
            "<t:ImageWidth xmlns:t='http://ns.adobe.com/tiff/1.0/'>5</t:ImageWidth>");
  EXPECT_EQ(xmp_for_5x4("<a GImage:Data = 'secret'/><xmp:Thumbnails/>"), "<a/>");
  const std::string others = "<a mytiff:Orientation='6' tiff:OrientationX='6'>tiff:Orientation</a>";
  EXPECT_EQ(xmp_for_5x4(others), others);
}

TEST(Metadata, CutMetadataNeverKeepsThePreviewOrBreaksTheImage) {
  const Bytes exif = camera_exif(6);
  for (std::size_t size = 0; size <= exif.size(); ++size) {
    EXPECT_EQ(text_of(corrected_exif({exif.data(), size}, {5, 4})).find("PRE"),
              std::string_view::npos);
  }
  for (std::size_t size = 0; size <= camera_xmp.size(); ++size) {
    EXPECT_THAT(xmp_for_5x4(camera_xmp.substr(0, size)), Not(HasSubstr("PRE")));
  }
}

TEST(Metadata, XmpTooLargeForJpegIsRefused) {
  const Image image = wave_image({{2, 2}});
  const auto encode = [&] {
    encode_frames({image.view()}, FileFormat::jpeg, {.xmp = Bytes(70000, ' ')},
                  {.keep_metadata = true});
  };
  EXPECT_THAT(error_of(encode), HasSubstr("--keep-metadata"));
}

} // namespace
} // namespace texel::codec_test
