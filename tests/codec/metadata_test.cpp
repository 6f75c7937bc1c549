#include "codec/exif.hpp"
#include "codec/support.hpp"
#include "codec/xmp.hpp"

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

std::string xmp_of(const std::string& attributes, const std::string& elements = "") {
  return "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
         "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
         "<rdf:Description xmlns:exif='http://ns.adobe.com/exif/1.0/' " +
         attributes + ">" + elements + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

const std::string camera_xmp = xmp_of(
    "xmlns:tiff='http://ns.adobe.com/tiff/1.0/' xmlns:xmp='http://ns.adobe.com/xap/1.0/' "
    "tiff:Orientation='6' exif:GPSLatitude='51,30N'",
    "<exif:PixelXDimension>4000</exif:PixelXDimension><xmp:Thumbnails>PREVIEW</xmp:Thumbnails>");

Bytes with_segment(const Bytes& jpeg, std::uint8_t marker, std::string_view prefix, ByteSpan data) {
  Bytes file = {0xff, 0xd8, 0xff, marker};
  append_big_endian(file, 2 + prefix.size() + data.size(), 2);
  append(file, joined(prefix, data));
  append(file, ByteSpan(jpeg).subspan(2));
  return file;
}

/// Its XMP comes before its EXIF.
Bytes camera_jpeg(int orientation) {
  const Bytes plain = encode_image(wave_image({{8, 8}}).view(), FileFormat::jpeg);
  return with_segment(with_segment(plain, 0xe1, exif_prefix, camera_exif(orientation)), 0xe1,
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
    const Bytes file = encode_frames({image.view()}, format, frame, {.metadata = Kept::all});
    EXPECT_EQ(text_of(file).find("PREVIEW"), std::string_view::npos);
    const Frame kept = decoder_of(file).frame();
    const std::string exif(text_of(kept.exif));
    EXPECT_EQ(kept.orientation, 1);
    EXPECT_THAT(exif, HasSubstr("Camera!"));
    EXPECT_THAT(exif, HasSubstr("Atlanti"));
    EXPECT_THAT(exif, HasSubstr(std::string(text_of(exif_entry(0xa002, 4, 1, 40)))));
    EXPECT_THAT(exif, Not(HasSubstr(std::string(text_of(exif_entry(0x112, 3, 1, 6 << 16))))));
    EXPECT_THAT(std::string(text_of(kept.xmp)),
                testing::AllOf(HasSubstr("Orientation=\"1\""), HasSubstr("51,30N"),
                               HasSubstr("PixelXDimension>40<")));
  }
}

TEST(Metadata, ResolutionIsKeptAndFollowsTurnsAndStretches) {
  const Image image = wave_image({{32, 32}});
  for (const auto& [to_source, expected] : {std::pair{Affine{0, 1, 0, 1, 0, 0}, Density{98, 204}},
                                            {{3, 0, 0, 0, 3, 0}, {204, 98}},
                                            {{1, 0, 0, 0, 0.5, 0}, {204, 196}}}) {
    const Frame frame{.density = {{204, 98}}, .placement = {Change::turned, to_source, {96, 96}}};
    for (const char* name : {"jpg", "png", "tif", "bmp", "jp2", "webp", "avif", "jxl"}) {
      const Bytes file = encode_frames({image.view()}, parse_file_format(name), frame);
      const Density kept = decoder_of(file).frame().density.value_or(Density{});
      EXPECT_NEAR(kept.across, expected.across, 0.02) << name;
      EXPECT_NEAR(kept.down, expected.down, 0.02) << name;
    }
  }
}

TEST(Metadata, TextAndIptcAreKeptOnRequestInTheirOwnFormat) {
  const Image image = wave_image({{1, 1}, {1}});
  const auto rewritten = [&](const Bytes& file, FileFormat format, bool keep) {
    Decoder decoder = decoder_of(file);
    decoder.survey();
    return std::string(text_of(encode_frames({image.view()}, format, decoder.frame(),
                                             {.metadata = keep ? Kept::all : Kept::nothing})));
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
  const Bytes jpeg = with_segment(
      with_segment(encode_image(image.view(), FileFormat::jpeg), 0xfe, "", bytes_of("Sunset")),
      0xed, {"Photoshop 3.0\0", 14}, bytes_of(resources));
  EXPECT_THAT(rewritten(jpeg, FileFormat::jpeg, true),
              testing::AllOf(HasSubstr("Oslo"), HasSubstr("Sunset"), Not(HasSubstr("PREVIEW"))));
  EXPECT_THAT(rewritten(jpeg, FileFormat::jpeg, false), Not(HasSubstr("Oslo")));
}

std::string xmp_for_5x4(std::string_view xmp) {
  return std::string(
      text_of(corrected_xmp({.xmp = copy_of(bytes_of(xmp))}, {{{5, 4}}}, Kept::all)));
}

TEST(Metadata, XmpPropertiesAreFoundUnderAnyPrefixAndNoOtherName) {
  EXPECT_THAT(xmp_for_5x4(xmp_of("xmlns:t='http://ns.adobe.com/tiff/1.0/' t:ImageWidth='9'")),
              HasSubstr("ImageWidth=\"5\""));
  EXPECT_THAT(xmp_for_5x4(xmp_of("xmlns:tiff='http://example.com/' tiff:Orientation='6'")),
              HasSubstr("Orientation=\"6\""));
}

TEST(Metadata, CutMetadataNeverKeepsThePreviewOrBreaksTheImage) {
  const Bytes exif = camera_exif(6);
  for (std::size_t size = 0; size <= exif.size(); ++size) {
    EXPECT_EQ(text_of(corrected_exif({exif.data(), size}, {{{5, 4}}})).find("PRE"),
              std::string_view::npos);
  }
  for (std::size_t size = 0; size <= camera_xmp.size(); ++size) {
    EXPECT_THAT(xmp_for_5x4(camera_xmp.substr(0, size)), Not(HasSubstr("PRE")));
  }
}

TEST(Metadata, XmpTooLargeForJpegIsRefused) {
  const Image image = wave_image({{2, 2}});
  const auto encode = [&] {
    encode_frames(
        {image.view()}, FileFormat::jpeg,
        {.xmp = copy_of(bytes_of(xmp_of("exif:UserComment='" + std::string(70000, 'x') + "'")))},
        {.metadata = Kept::all});
  };
  EXPECT_THAT(error_of(encode), HasSubstr("--keep-metadata"));
}

} // namespace
} // namespace texel::codec_test
