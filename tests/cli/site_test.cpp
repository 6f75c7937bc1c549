// A web site's images: several formats, a cap on bytes, palettes, and reruns.

#include "cli/forged.hpp"
#include "codec/colour.hpp"
#include "platform/files.hpp"

#include <random>

namespace texel::test {
namespace {

using testing::ElementsAre;

using Site = InScratchFolder;

/// It compresses badly.
Image speckled(Shape shape) {
  return painted(shape, [random = std::minstd_rand()](int x, int y, int channel) mutable {
    return (x + y * channel) / 8 % 128 + static_cast<int>(random() % 100);
  });
}

std::size_t colours_in(const std::string& path) {
  const Image image = load_image(path).image;
  const std::vector<int> samples = samples_of(image);
  const int channels = image.shape().format.channels;
  std::set<std::vector<int>> colours;
  for (auto pixel = samples.begin(); pixel != samples.end(); pixel += channels) {
    colours.emplace(pixel, pixel + channels);
  }
  return colours.size();
}

TEST_F(Site, TheManualsCommandMakesThemAndThenOnlyWhatChanged) {
  save("photos/large.jpg", speckled({{1400, 600}}), {.quality = 95});
  save_camera_jpeg("photos/small.jpg", {500, 300});
  ASSERT_THAT(shell("exiftool -overwrite_original -Copyright='Mine' photos/small.jpg"), succeeds());
  const std::string command = manual_command("web.md", "--update");
  ASSERT_THAT(shell(command), exits(0, "10 converted"));
  EXPECT_THAT(files_below("site"),
              ElementsAre("large-1280w.jpg", "large-1280w.webp", "large-320w.jpg",
                          "large-320w.webp", "large-640w.jpg", "large-640w.webp", "small-320w.jpg",
                          "small-320w.webp", "small-500w.jpg", "small-500w.webp"));
  for (const char* name : {"site/large-1280w.jpg", "site/large-1280w.webp"}) {
    EXPECT_THAT(file_text(name).size(),
                testing::AllOf(testing::Gt(180'000U), testing::Le(200'000U)));
  }
  const nlohmann::json tags = tags_in("site/small-500w.webp");
  EXPECT_EQ(tags["IFD0:Copyright"], "Mine");
  EXPECT_FALSE(tags.contains("GPS:GPSLatitude"));

  EXPECT_THAT(shell("OCL_ICD_VENDORS=/nowhere " + command), exits(0, "0 converted, 10 skipped"));
  EXPECT_THAT(shell("rm site/large-320w.webp; touch -d 2001-01-01 site/small*; " + command),
              exits(0, "5 converted, 5 skipped"));
}

TEST_F(Site, EachFormatGetsWhatItWouldAlone) {
  save("in/alpha.png", speckled({{40, 30}, {4}}));
  save("in/wide.jpg", scene({40, 30}), {}, {.icc = adobe_rgb_profile()});
  save_label_mask("in/mask.png");
  const std::string convert = "texel convert in --filter nearest --widths 8,16 ";
  ASSERT_THAT(shell(convert + "-o together --format webp,JPG --format png,gif,webp"),
              exits(0, "24 converted"));
  ASSERT_THAT(shell("for f in webp jpg png gif; do " + convert + "-o alone --format $f; done"),
              succeeds());
  EXPECT_THAT(shell("diff -r together alone"), succeeds());
}

TEST_F(Site, FormatsShareOneDecode) {
  save("a.png", scene({40, 30}));
  const auto decodes = [](const std::string& formats) {
    return shell("texel convert a.png -o out --overwrite --trace - --format " + formats +
                 " | grep -o '\"decode' | wc -l")
        .out;
  };
  EXPECT_EQ(decodes("webp,jpg,png"), decodes("jpg"));
  EXPECT_NE(decodes("jpg"), "0\n");
}

TEST_F(Site, TheCapTakesTheHighestQualityThatFits) {
  const Image image = speckled({{120, 90}});
  save("a.png", image);
  ASSERT_THAT(shell("texel convert a.png -o out --format jpg,webp --max-bytes 5k"), succeeds());
  for (const auto& [format, name] :
       {std::pair{FileFormat::jpeg, "out/a.jpg"}, {FileFormat::webp, "out/a.webp"}}) {
    int quality = 100;
    while (encode_image(image.view(), format, {.quality = quality}).size() > 5000) {
      --quality;
    }
    EXPECT_TRUE(file_bytes(name) == encode_image(image.view(), format, {.quality = quality}));
  }
}

TEST_F(Site, AnOutputThatCannotFitFailsAlone) {
  save("a.png", speckled({{120, 90}}));
  EXPECT_THAT(shell("texel convert a.png -o out --format png,jpg --max-bytes 5k"),
              exits(1, "out/a.png would take", "1 converted, 1 failed"));
  EXPECT_THAT(shell("texel convert a.png -o out/b.jpg --max-bytes 300"), exits(1, "quality 1"));
  EXPECT_THAT(files_below("out"), ElementsAre("a.jpg"));
}

TEST_F(Site, InPlaceTheCapChangesOnlyLargerFiles) {
  save("in/large.jpg", speckled({{120, 90}}), {.quality = 95});
  save("in/small.jpg", scene({16, 16}));
  EXPECT_THAT(shell("texel convert in --in-place --max-bytes 4k"),
              exits(0, "1 converted, 1 unchanged"));
  EXPECT_LE(file_text("in/large.jpg").size(), 4000U);
}

TEST_F(Site, KeptDatesAreExactAndCountAsUpToDate) {
  save("in/a.png", scene({8, 8}));
  const std::string command = "texel convert in -o out --format jpg,dzi --keep-dates --update";
  ASSERT_THAT(shell("touch -d '2001-02-03 04:05:06.7' in/a.png; " + command), succeeds());
  for (const char* name : {"out/a.jpg", "out/a.dzi"}) {
    EXPECT_EQ(file_status(name).modified_ns, file_status("in/a.png").modified_ns);
  }
  EXPECT_THAT(shell(command), exits(0, "0 converted, 2 skipped"));
  EXPECT_THAT(shell("touch in/a.png; " + command), exits(0, "2 converted"));
}

TEST_F(Site, UpdateNeverReplacesWhatCouldBeAnOriginal) {
  save("in/a.png", scene({8, 8}));
  save("in/a.jpg", scene({9, 9}));
  const std::string command = "texel convert in -o in --format jpg --update";
  EXPECT_THAT(shell("touch -d 2001-01-01 in/a.jpg; " + command), exits(1, "could be an original"));
  EXPECT_EQ(size_in("in/a.jpg"), (Size{9, 9}));
  EXPECT_THAT(shell("touch in/a.jpg; " + command), exits(0, "1 skipped"));
}

TEST_F(Site, APaletteHasAtMostSoManyColoursAndIsExactWhereItCanBe) {
  const Image few = tiled({{9, 4}, {4}}, {9, 8, 7, 255, 1, 2, 3, 128, 200, 0, 0, 0});
  save("in/few.png", few);
  save("in/photo.png", scene({90, 60}));
  save("in/soft.png", speckled({{40, 30}, {4}}));
  ASSERT_THAT(shell("texel convert in -o out --format png,gif --colours 12"), succeeds());
  for (const std::string& name : files_below("out")) {
    EXPECT_LE(colours_in("out/" + name), 12U) << name;
  }
  EXPECT_EQ(samples_in("out/few.png"), samples_of(few));
  EXPECT_EQ(vips_header("out/photo.png", "palette-bit-depth"), "4");
  EXPECT_GE(psnr_between(load_image("out/photo.png").image, scene({90, 60})), 18);
  EXPECT_THAT(shell("texel convert out --in-place --colours 16"), exits(0, "6 unchanged"));
}

TEST_F(Site, AProfileThatOnlySaysSrgbIsLeftOutOfACopy) {
  const Bytes srgb = icc_profile_of({}, 3);
  save("in/plain.jpg", scene({16, 16}));
  save("in/srgb.jpg", scene({16, 16}), {}, {.icc = srgb});
  save("in/wide.jpg", scene({16, 16}), {}, {.icc = adobe_rgb_profile()});
  ASSERT_THAT(shell("texel convert in -o out --format jpg,webp,png,tif && "
                    "texel convert in -o all --keep-metadata"),
              succeeds());
  EXPECT_EQ(file_text("out/srgb.jpg"), file_text("out/plain.jpg"));
  EXPECT_EQ(file_text("out/srgb.webp"), file_text("out/plain.webp"));
  EXPECT_EQ(Decoder("out/srgb.png").frame().colour, ColourSpace{.srgb_intent = 0});
  EXPECT_EQ(Decoder("out/srgb.tif").frame().colour.icc, srgb);
  EXPECT_EQ(Decoder("all/srgb.jpg").frame().colour.icc, srgb);
  EXPECT_EQ(Decoder("out/wide.webp").frame().colour.icc, adobe_rgb_profile());
}

} // namespace
} // namespace texel::test
