// A file's other parts are carried, or named.

#include "cli/forged.hpp"

#include "core/text.hpp"

namespace texel::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Parts = InScratchFolder;

/// As exiftool finds it, by the index.
Image gain_map_in(const std::string& path) {
  EXPECT_THAT(shell("exiftool -b -MPImage2 " + path + " >gain.jpg"), succeeds());
  return load_image("gain.jpg").image;
}

/// Checks that the file is left and the part named, by all three commands, and that it can be lost.
void expect_named(const std::string& path, const std::string& part,
                  const std::string& options = "--resize 50%") {
  SCOPED_TRACE(path + " " + options);
  const std::string before = file_text(path);
  const std::string convert = "texel convert --in-place " + path + " " + options;
  EXPECT_THAT(shell(convert), exits(1, part, "--allow-loss"));
  EXPECT_THAT(shell(convert + " --dry-run"), exits(1, part, "--allow-loss"));
  EXPECT_THAT(shell("texel info " + path).out, HasSubstr(part));
  EXPECT_TRUE(file_text(path) == before);
  EXPECT_THAT(shell(convert + " --allow-loss"), exits(0, "leaving out", part));
  EXPECT_FALSE(file_text(path) == before);
}

TEST_F(Parts, AGainMapAndAVideoFollowAResize) {
  save_phone_jpeg("a.jpg", true);
  ASSERT_THAT(shell("texel convert a.jpg --in-place --resize 50%"), succeeds());
  EXPECT_EQ(gain_map_in("a.jpg").shape().size, (Size{12, 8}));
  EXPECT_EQ(tags_in("gain.jpg")["XMP-hdrgm:GainMapMax"], 2.5);
  // Phones find both from the end of the file, by the lengths in the XMP.
  const std::string gain_map = file_text("gain.jpg");
  EXPECT_TRUE(file_text("a.jpg").ends_with(gain_map + phone_video));
  EXPECT_THAT(file_text("a.jpg"),
              testing::AllOf(HasSubstr("Item:Length=\"" + std::to_string(gain_map.size()) + '"'),
                             HasSubstr("GCamera:MotionPhoto=\"1\"")));
}

TEST_F(Parts, AGainMapIsTurnedAndCroppedWithItsPicture) {
  for (const auto& [options, size, first] : {std::tuple{"--rotate -90", Size{16, 24}, 255},
                                             {"--crop 32x64+64+0", {8, 16}, 255},
                                             {"--drop-metadata", {24, 16}, 0}}) {
    save_phone_jpeg("a.jpg", false);
    ASSERT_THAT(shell("texel convert a.jpg --in-place "s + options), succeeds());
    const Image gain_map = gain_map_in("a.jpg");
    EXPECT_EQ(gain_map.shape().size, size) << options;
    EXPECT_NEAR(samples_of(gain_map).at(0), first, 3) << options;
    EXPECT_THAT(file_text("a.jpg"), HasSubstr("GainMap\""));
  }
  EXPECT_THAT(file_text("a.jpg"), Not(HasSubstr("seven")));
}

TEST_F(Parts, NothingIsAnnouncedThatIsNotThere) {
  const auto is_plain = Not(testing::AnyOf(HasSubstr("MotionPhoto"), HasSubstr("GainMap"),
                                           HasSubstr("hdrgm:Version"), HasSubstr("FILM")));
  save_phone_jpeg("a.jpg", true);
  ASSERT_THAT(shell("texel convert a.jpg -o copy.jpg --keep-metadata"), succeeds());
  EXPECT_THAT(file_text("copy.jpg"), testing::AllOf(is_plain, HasSubstr("seven")));
  // Both would show what the blur hides.
  expect_named("a.jpg", "a gain map and a video", "--blur 9");
  EXPECT_THAT(file_text("a.jpg"), is_plain);
}

TEST_F(Parts, AMakerNoteKeepsItsValuesInEveryFormat) {
  save_camera_jpeg("a.jpg");
  ASSERT_THAT(shell("texel convert a.jpg -o thumb.jpg --resize 8 && exiftool -q "
                    "-overwrite_original '-ThumbnailImage<=thumb.jpg' a.jpg"),
              succeeds());
  ASSERT_TRUE(tags_in("a.jpg").contains("IFD1:ThumbnailImage"));
  for (const std::string name :
       {"a.png", "a.webp", "a.tif", "a.avif", "a.heic", "a.jp2", "a.jxl", "a.jpg"}) {
    ASSERT_THAT(
        shell((name == "a.jpg" ? "" : "texel convert a.jpg --keep-metadata -o " + name + " && ") +
              "texel convert --in-place --resize 50% " + name),
        succeeds());
    nlohmann::json tags = tags_in(name);
    EXPECT_EQ(tags["Panasonic:LensType"], "LUMIX G VARIO 12-35") << name;
    EXPECT_EQ(tags["GPS:GPSLatitude"], 51.5) << name;
    EXPECT_EQ(file_text(name).find(file_text("thumb.jpg")), std::string::npos) << name;
  }
}

TEST_F(Parts, WhatCannotBeCarriedIsNamed) {
  save("a.png", scene({600, 400}));
  ASSERT_THAT(shell("vips tiffsave a.png pyramid.tif --pyramid --tile && vips tiffsave a.png "
                    "below.tif --pyramid --tile --subifd && "
                    "vips colourspace a.png inks.jpg cmyk && vips colourspace a.png inks.tif cmyk "
                    "&& cp inks.jpg turned.jpg"),
              succeeds());
  expect_named("pyramid.tif", "the levels of a pyramid");
  expect_named("below.tif", "the levels of a pyramid");
  expect_named("inks.jpg", "CMYK");
  expect_named("inks.tif", "CMYK");
  save_heic_with_depth("depth.heic");
  expect_named("depth.heic", "a depth map");
  save_tiff<double>("double.tif", {4, 4}, 1, 1, {0.1});
  expect_named("double.tif", "64-bit");
  for (const std::string name : {"b.png", "b.gif", "b.webp", "b.bmp", "b.ppm"}) {
    save(name, scene({8, 8}));
    write_file(name, file_text(name) + "PK a hidden archive");
    expect_named(name, "data after the picture");
  }

  const std::vector<double> inks = vips_pixel("turned.jpg", 599, 0);
  ASSERT_THAT(shell("texel convert turned.jpg --in-place --flip h"), succeeds());
  EXPECT_EQ(vips_pixel("turned.jpg"), inks) << "without decoding, the inks stay";
}

TEST_F(Parts, EveryPictureOfAPnmCounts) {
  write_file("a.pgm", "P5 2 1 255\nabP5 2 1 255\ncdP5 1 1 255\ne");
  EXPECT_THAT(shell("texel convert a.pgm --in-place --resize 50%"), exits(1, "3 frames"));
  ASSERT_THAT(shell("texel convert a.pgm -o a.tif"), succeeds());
  EXPECT_THAT(vips_pixel("a.tif[page=2]"), ElementsAre('e'));
}

TEST_F(Parts, CommentsAndIptcStay) {
  for (const std::string name : {"a.jpg", "a.png", "a.gif", "a.tif"}) {
    save(name, scene({16, 16}));
    const std::string tag = name == "a.tif" ? "-IPTC:City" : "-Comment";
    ASSERT_THAT(shell("exiftool -q -overwrite_original " + tag + "=Oslo " + name +
                      " && texel convert --in-place --resize 50% " + name),
                succeeds());
    EXPECT_EQ(shell("exiftool -s3 " + tag + " " + name).out, "Oslo\n") << name;
    ASSERT_THAT(shell("texel convert --in-place --drop-metadata " + name), exits(0, "1 converted"));
    EXPECT_THAT(file_text(name), Not(HasSubstr("Oslo"))) << name;
  }
}

TEST_F(Parts, AGeoTiffsPositionIsCorrected) {
  const auto position_after = [](const std::string& options, std::uint16_t raster_type) {
    save_tiff<std::uint8_t>(
        "a.tif", {40, 20}, 1, 1, {7},
        {field_of<double>(33550, TagType::f64, {10, 10, 0}),
         field_of<double>(33922, TagType::f64, {0, 0, 0, 5000, 9000, 0}),
         field_of<std::uint16_t>(34735, TagType::u16, {1, 1, 0, 1, 1025, 0, 1, raster_type})});
    EXPECT_THAT(shell("texel convert a.tif --in-place " + options), succeeds());
    return shell("exiftool -s3 -PixelScale -ModelTiePoint -ModelTransform a.tif").out;
  };
  EXPECT_EQ(position_after("--resize 50%", 1), "20 20 0\n0 0 0 5000 9000 0\n");
  EXPECT_EQ(position_after("--resize 50%", 2), "20 20 0\n0 0 0 5005 8995 0\n")
      << "it counts from a pixel's centre";
  EXPECT_EQ(position_after("--crop 9x9+3+2", 1), "10 10 0\n0 0 0 5030 8980 0\n");
  EXPECT_THAT(position_after("--rotate 90", 1), testing::StartsWith("0 10 0 5000 10 0 0 8800 "));
  for (const std::string unknown : {"--crop 9x9 --gravity auto", "--perspective 0,0,9,1,9,8,0,9"}) {
    EXPECT_THAT(shell("texel convert a.tif --in-place " + unknown), exits(1, "would lose"));
    EXPECT_EQ(position_after("--allow-loss " + unknown, 1), "");
    position_after("", 1);
  }
}

TEST_F(Parts, ADamagedChunkIsLeftOutAndSaidSo) {
  save("profile.png", scene({4, 4}));
  add_chunk("profile.png", "iCCP", "x\0\0not zlib"s);
  save("text.png", scene({4, 4}));
  add_chunk("text.png", "tEXt", "Title\0Dawn"s);
  write_file("text.png", replaced(file_text("text.png"), "Dawn", "Down"));
  EXPECT_THAT(shell("texel convert profile.png text.png -o out"),
              exits(0, "profile.png: leaving out a damaged colour profile",
                    "text.png: leaving out a damaged tEXt chunk"));
  EXPECT_EQ(samples_in("out/text.png"), samples_of(scene({4, 4})));
  EXPECT_EQ(samples_in("out/profile.png"), samples_of(scene({4, 4})));
}

TEST_F(Parts, HeifAsPhonesWriteItIsRead) {
  save_turned_heif("a.heic", true);
  save_turned_heif("a.avif", false);
  for (const std::string name : {"a.heic", "a.avif"}) {
    const Outcome outcome = shell("texel convert --overwrite -o a.png " + name);
    if (outcome.err.find("libheif 1.19 or later") != std::string::npos) {
      GTEST_SKIP() << outcome.err;
    }
    ASSERT_THAT(outcome, succeeds());
    EXPECT_EQ(size_in("a.png"), (Size{64, 128})) << name;
  }
  expect_named("a.heic", "a gain map");
}

TEST_F(Parts, InfoNamesTheProfileResolutionAndLocation) {
  save_camera_jpeg("a.jpg");
  ASSERT_THAT(shell("exiftool -q -XResolution=300 -YResolution=150 -ResolutionUnit=inches a.jpg"),
              succeeds());
  EXPECT_THAT(shell("texel info a.jpg").out,
              testing::AllOf(HasSubstr("300x150 DPI"), HasSubstr("with a location")));
  save("p3.jpg", scene({4, 4}), {}, {.cicp = {{12, 13}}});
  const nlohmann::json facts = shell("texel info p3.jpg --json").json_lines().at(0);
  EXPECT_EQ(facts["profile"], "Display P3");
  EXPECT_EQ(facts["has_location"], false);
}

} // namespace
} // namespace texel::test
