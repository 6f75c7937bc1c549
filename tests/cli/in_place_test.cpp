// No needless encoding, and a changed file keeps its own coding.

#include "cli/forged.hpp"

#include <fmt/core.h>

namespace texel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using InPlace = InScratchFolder;

/// The same for the same coefficients and tables, whatever the scans and the metadata.
std::string coefficients_of(const std::string& path, const std::string& transform = "") {
  return shell("jpegtran -copy none -perfect " + transform + " " + path + " | djpeg").out;
}

/// Its quantisation tables, sampling and scans.
std::string jpeg_coding_of(const std::string& path) {
  return shell("djpeg -verbose -verbose " + path +
               " 2>&1 >/dev/null | awk '/Quantization/ {rows = 9} rows-- > 0 || /hx|Ss=/'")
      .out;
}

TEST_F(InPlace, AFileThatNothingChangesIsUntouched) {
  for (const std::string name :
       {"jpg", "png", "webp", "tif", "gif", "avif", "heic", "bmp", "ppm", "tga", "jp2", "jxl"}) {
    save("in/a." + name, scene({64, 48}));
  }
  save_camera_jpeg("in/turned.jpg", {96, 64}, 6);
  const std::string list = "ls -il --full-time in";
  const std::string before = shell(list).out;
  for (const std::string options :
       {"", "--resize '4000x4000>'", "--flip h --flip h --srgb --depth 8"}) {
    EXPECT_THAT(shell("texel convert in --in-place " + options),
                exits(0, "0 converted, 13 unchanged"))
        << options;
  }
  EXPECT_THAT(shell("texel convert in/a.* --in-place --drop-metadata"), exits(0, "12 unchanged"));
  EXPECT_EQ(
      shell("texel convert in/a.png --in-place --quality 50 --json").json_lines().at(0)["status"],
      "unchanged");
  EXPECT_EQ(shell("texel convert in/a.png --in-place --dry-run").out, "in/a.png stays unchanged\n");
  EXPECT_EQ(shell(list).out, before);
}

TEST_F(InPlace, AJpegKeepsItsTablesChromaAndScans) {
  save("a.ppm", scene({400, 300}));
  write_file("scans.txt", "0,1,2: 0-0,0,0; 0: 1-9,0,0; 1: 1-63,0,0; 2: 1-63,0,0; 0: 10-63,0,0;");
  for (const std::string coding :
       {"-quality 98 -sample 1x1", "-quality 60,30 -sample 2x1", "-sample 1x2 -optimize",
        "-sample 4x1", "-scans scans.txt", "-grayscale -progressive"}) {
    ASSERT_THAT(shell("cjpeg " + coding + " a.ppm >a.jpg"), succeeds());
    const std::string before = jpeg_coding_of("a.jpg");
    ASSERT_THAT(before, HasSubstr("Ss="));
    ASSERT_THAT(shell("texel convert a.jpg --in-place --resize 30%"), succeeds());
    EXPECT_EQ(size_in("a.jpg"), (Size{120, 90}));
    EXPECT_EQ(jpeg_coding_of("a.jpg"), before) << coding;
  }
  ASSERT_THAT(shell("cjpeg -quality 98 a.ppm >a.jpg && texel convert a.jpg --in-place --quality 40 "
                    "--chroma 444 && "
                    "cjpeg -quality 40 -sample 1x1 a.ppm >asked.jpg"),
              succeeds());
  EXPECT_EQ(jpeg_coding_of("a.jpg"), jpeg_coding_of("asked.jpg"));
}

TEST_F(InPlace, AJpegIsTurnedAndStrippedWithoutLoss) {
  for (const auto& [ours, theirs] : {std::pair{"--drop-metadata", ""},
                                     {"--progressive", ""},
                                     {"--flip h", "-flip horizontal"},
                                     {"--flip v", "-flip vertical"},
                                     {"--rotate 90", "-rotate 90"},
                                     {"--rotate 180", "-rotate 180"},
                                     {"--rotate -90", "-rotate 270"},
                                     {"--rotate 90 --flip h", "-transpose"},
                                     {"--rotate 90 --flip v", "-transverse"}}) {
    save_camera_jpeg("a.jpg");
    const std::string expected = coefficients_of("a.jpg", theirs);
    ASSERT_THAT(shell(std::string("texel convert a.jpg --in-place ") + ours),
                exits(0, "1 converted"));
    EXPECT_TRUE(!expected.empty() && coefficients_of("a.jpg") == expected) << ours;
  }
  save_camera_jpeg("a.jpg", {96, 64}, 6);
  const std::string upright = coefficients_of("a.jpg", "-rotate 90");
  ASSERT_THAT(shell("texel convert a.jpg --in-place --drop-metadata"), succeeds());
  EXPECT_TRUE(coefficients_of("a.jpg") == upright);
  EXPECT_THAT(file_text("a.jpg"), Not(HasSubstr("Panasonic")));
}

TEST_F(InPlace, WhereTheBlocksDoNotAllowItATurnKeepsEveryPixel) {
  save_camera_jpeg("a.jpg", {99, 61});
  ASSERT_THAT(shell("texel convert a.jpg -o turned.png --rotate 90 && texel convert a.jpg "
                    "--in-place --rotate 90"),
              succeeds());
  EXPECT_GT(psnr_between(load_image("a.jpg").image, load_image("turned.png").image), 36);
}

TEST_F(InPlace, AWebpIsStrippedWithoutLoss) {
  save_camera_jpeg("a.jpg");
  ASSERT_THAT(
      shell("texel convert a.jpg -o a.webp --keep-metadata && cp a.webp before.webp && "
            "texel convert a.webp --in-place --drop-metadata && texel diff a.webp before.webp"),
      succeeds());
  EXPECT_THAT(file_text("a.webp"), Not(HasSubstr("Panasonic")));
}

TEST_F(InPlace, OtherLossyFormatsKeepTheirQuality) {
  for (const std::string name : {"a.webp", "a.avif", "a.heic", "a.jxl", "a.tif"}) {
    for (const int quality : {40, 96}) {
      save(name, scene({256, 192}), {.quality = quality, .compression = TiffCompression::jpeg});
      const double before = std::filesystem::file_size(name);
      ASSERT_THAT(shell("texel convert --in-place --flip h " + name), succeeds());
      EXPECT_NEAR(std::filesystem::file_size(name) / before, 1, 0.25) << name << " " << quality;
    }
  }
}

TEST_F(InPlace, LosslessFilesStayLossless) {
  for (const std::string name : {"a.webp", "a.jp2", "a.avif", "a.heic", "a.jxl"}) {
    save(name, scene({64, 48}), {.lossless = true});
    const std::string flip = "texel convert --in-place --flip v " + name;
    EXPECT_THAT(
        shell(fmt::format("cp {0} before && {1} && {1} && texel diff before {0}", name, flip)),
        succeeds());
    EXPECT_EQ(
        shell(fmt::format("{1} && {1} --quality 50 && texel diff before {0}", name, flip)).status,
        1);
  }
}

TEST_F(InPlace, AScanStaysOneBitDeep) {
  save("grey.png", painted({{800, 600}, {1}},
                           [](int x, int y, int) { return (x / 7 + y / 9) % 5 == 0 ? 0 : 255; }));
  ASSERT_THAT(shell("vips tiffsave grey.png a.tif --bitdepth 1 --compression ccittfax4 --xres "
                    "8.0315 --yres 3.8583 --resunit inch"),
              succeeds());
  const auto coding_of = [](const std::string& path) {
    nlohmann::json tags = tags_in(path);
    return fmt::format("{} bits, {}, {:.0f}x{:.0f}", tags["IFD0:BitsPerSample"].dump(),
                       tags["IFD0:Compression"].dump(), tags.value("IFD0:XResolution", 0.0),
                       tags.value("IFD0:YResolution", 0.0));
  };
  ASSERT_THAT(shell("texel convert a.tif -o copy.tif && texel diff copy.tif grey.png && texel "
                    "convert a.tif -o turned.tif --rotate 90 && "
                    "texel convert a.tif -o square.tif --resize 100x208.163% && texel convert "
                    "a.tif -o a.png && "
                    "texel convert grey.png -o asked.tif --depth 1 --compression group4 && texel "
                    "diff asked.tif grey.png"),
              succeeds());
  EXPECT_EQ(coding_of("copy.tif"), "1 bits, 4, 204x98");
  EXPECT_LT(std::filesystem::file_size("copy.tif"), 1.1 * std::filesystem::file_size("a.tif"));
  EXPECT_EQ(coding_of("turned.tif"), "1 bits, 4, 98x204");
  EXPECT_EQ(coding_of("square.tif"), "8 bits, 8, 204x204")
      << "a copy keeps the greys that scaling makes";
  EXPECT_EQ(tags_in("a.png")["PNG:BitDepth"], 1);
  ASSERT_THAT(shell("texel convert a.tif --in-place --resize 50%"), succeeds());
  EXPECT_EQ(coding_of("a.tif"), "1 bits, 4, 204x98");
}

TEST_F(InPlace, APaletteAndAnOddDepthStay) {
  save_label_mask("a.png");
  write_file("a.pgm", "P2\n# Kept.\n2 2\n1000\n0 1000\n333 7\n");
  const Palette before = Decoder("a.png").frame().coding.palette;
  ASSERT_THAT(shell("texel convert a.png --in-place --resize 200% && texel convert a.pgm "
                    "--in-place --flip h"),
              succeeds());
  EXPECT_EQ(Decoder("a.png").frame().coding.palette, before);
  EXPECT_EQ(file_text("a.pgm"), "P2\n# Kept.\n2 2\n1000\n1000 0\n7 333\n");
}

TEST_F(InPlace, OnlyTheFileThatReplacesItsInputKeepsMetadataUnasked) {
  save_camera_jpeg("a.jpg");
  ASSERT_THAT(shell("texel convert a.jpg --in-place --widths 32 --format webp"), succeeds());
  EXPECT_FALSE(tags_in("a-32w.webp").contains("GPS:GPSLatitude"));
  ASSERT_THAT(
      shell("mv a.jpg 48.jpg; texel convert 48.jpg --in-place --widths 48,96 --name '{width}.jpg'"),
      succeeds());
  EXPECT_TRUE(tags_in("48.jpg").contains("GPS:GPSLatitude"));
  EXPECT_FALSE(tags_in("96.jpg").contains("GPS:GPSLatitude"));
}

TEST_F(InPlace, DefaultHeicAndAvifBeatDefaultWebp) {
  const Image photo = load_image(TEXEL_SAMPLE_PHOTO).image;
  const auto outcome_of = [&](const std::string& name) {
    save(name, photo);
    return std::pair(std::filesystem::file_size(name), psnr_between(load_image(name).image, photo));
  };
  const auto [webp_bytes, webp_psnr] = outcome_of("a.webp");
  for (const char* name : {"a.heic", "a.avif"}) {
    EXPECT_THAT(outcome_of(name), testing::Pair(testing::Lt(webp_bytes), testing::Ge(webp_psnr)))
        << name;
  }
}

} // namespace
} // namespace texel::test
