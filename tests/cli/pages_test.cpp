// Scans: a file for each page, in black and white.

#include "cli/forged.hpp"

namespace texel::test {
namespace {

using testing::ElementsAre;

using Pages = InScratchFolder;

/// Page N is 40 + 8N wide, and dark up to column 10 + N.
void save_scan(const std::string& path, int pages) {
  Bytes file;
  Encoder encoder(Sink::to_bytes(file), FileFormat::tiff, {}, {pages});
  for (int page = 0; page < pages; ++page) {
    const Image image = painted({{40 + 8 * page, 20}, {1}},
                                [page](int x, int, int) { return x < 10 + page ? 90 : 170; });
    encoder.begin({.shape = image.shape(), .density = Density{300, 300}});
    encoder.write(image.view());
  }
  encoder.finish();
  write_bytes(path, file);
}

TEST_F(Pages, TheManualsCommandGivesEachPageAGroup4File) {
  save_scan("scan.tif", 3);
  ASSERT_THAT(shell(manual_command("convert.md", "{page")), succeeds());
  ASSERT_THAT(files_below("pages"), ElementsAre("scan-000.tif", "scan-001.tif", "scan-002.tif"));
  const nlohmann::json tags = tags_in("pages/scan-002.tif");
  EXPECT_EQ(tags["IFD0:Compression"], 4);
  EXPECT_EQ(tags["IFD0:BitsPerSample"], 1);
  EXPECT_EQ(tags["IFD0:XResolution"], 300);
  EXPECT_THAT(vips_pixel("pages/scan-002.tif", 11), ElementsAre(0));
  EXPECT_THAT(vips_pixel("pages/scan-002.tif", 12), ElementsAre(255));
}

TEST_F(Pages, BlackAndWhiteFromAnotherFormatIsGroup4Unasked) {
  save("a.png", scene({40, 30}));
  ASSERT_THAT(shell("texel convert a.png -o a.tif --depth 1"), succeeds());
  EXPECT_EQ(Decoder("a.tif").frame().coding.dialect.compression, 4);
}

TEST_F(Pages, EachHasItsOwnSizeAndOnlyMissingOnesAreResumed) {
  save_scan("scan.tif", 3);
  const std::string command = "texel convert scan.tif -o out --name '{page}-{width}.png'";
  EXPECT_THAT(shell(command + " --frame 1"), exits(0, "1 converted"));
  EXPECT_THAT(shell(command + " --skip-existing"), exits(0, "2 converted, 1 skipped"));
  EXPECT_THAT(files_below("out"), ElementsAre("0-40.png", "1-48.png", "2-56.png"));
  EXPECT_EQ(size_in("out/2-56.png"), (Size{56, 20}));
}

TEST_F(Pages, OneThatFailsLeavesTheOthers) {
  save_scan("scan.tif", 3);
  EXPECT_THAT(shell("texel convert scan.tif -o out --name '{page}.png' --crop 4x4+42+0"),
              exits(1, "2 converted, 1 failed"));
  EXPECT_THAT(files_below("out"), ElementsAre("1.png", "2.png"));
}

} // namespace
} // namespace texel::test
