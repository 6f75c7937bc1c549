// Help, wrong command lines, and the commands other than convert.

#include "cli/program.hpp"
#include "cli/samples.hpp"
#include "ops/catalogue.hpp"

#include <texel/pipeline.hpp>

namespace texel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Commands = InScratchFolder;

TEST_F(Commands, HelpHasExamplesAndEveryOperation) {
  EXPECT_THAT(shell("texel --version").out, testing::MatchesRegex("texel [0-9.]+\n"));
  EXPECT_THAT(shell("texel --help").out, HasSubstr("texel convert photos/"));
  EXPECT_THAT(shell("texel"), exits(2, "Usage"));
  EXPECT_THAT(shell("texel help diff").out, HasSubstr("Examples:\n  texel diff"));
  const std::string help = shell("texel convert --help").out;
  for (const OptionHelp& option : pipeline_options()) {
    EXPECT_THAT(help, HasSubstr("--" + option.name));
  }
}

TEST_F(Commands, TheFirstScreenOfHelpServesANewcomer) {
  EXPECT_THAT(shell("texel convert --help | head -n 24").out,
              testing::AllOf(HasSubstr("Examples"), HasSubstr("  --resize"),
                             HasSubstr("  --format"), HasSubstr("  --dry-run"),
                             testing::Not(HasSubstr("--layout"))));
}

TEST_F(Commands, AProfileSaysWhichDeviceWasTakenAndWhy) {
  save("a.png", scene({4, 4}));
  const auto profile_with = [](const std::string& device) {
    return shell("texel convert a.png -o b.png --overwrite --invert --profile --device " + device +
                 " | tr -s ' \\n' ' '")
        .out;
  };
  EXPECT_THAT(profile_with("0"), HasSubstr("was taken because '0' was asked for."));
  EXPECT_THAT(profile_with("auto"), HasSubstr("was taken because the"));
}

TEST_F(Commands, AWrongLineExitsWith2AndSaysWhatIsRight) {
  save("a.png", scene({4, 4}));
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"--blur -1", "--blur"},
      {"--blur nan", "--blur"},
      {"--resize 0x0", "--resize"},
      {"--convolve '1,2;3,4'", "--convolve"},
      {"--resize", "--resize"},
      {"--blurr 3", "unknown option --blurr"},
      {"--quality 101", "1 to 100"},
      {"--format doc", "webp"},
      {"--format jpg --lossless", "lossless"},
      {"--layout tiles", "image-half"},
      {"--layout planar --sampling sampler", "only image objects"},
      {"--name '{title}'", "stem"},
      {"--widths 320x200", "320,640"},
      {"--memory lots", "512M"},
      {"-j 0", "--jobs"},
      {"--overwrite --skip-existing", "one of"},
      {"--update --overwrite", "one of"},
      {"--keep-metadata rights", "--keep-metadata=rights"},
      {"--keep-metadata=", "--keep-metadata=rights"},
      {"--keep-metadata=gps", "no-location"},
      {"--keep-metadata=rights --keep-metadata", "twice"},
      {"--format webp,", "format"},
      {"--format webp,jpg --name '{stem}'", "{ext}"},
      {"--format webp,jpg -o b.webp", "several formats"},
      {"--format dzi -o -", "one image"},
      {"--max-bytes small", "200k"},
      {"--colours 1", "2 to 256"},
      {"--colours 16 --format jpg", "PNG and GIF"},
      {"--pyramid --format png", "TIFF"},
      {"--pyramid --tile 100", "multiple of 16"},
      {"--tile-format png", "dzi"},
      {"--format dzi --max-bytes 1M", "--quality"},
      {"--overwrite=no", "overwrite"},
      {"--in-place -o ''", "empty"},
      {"--json -o -", "stdout"},
      {"- --files-from -", "once"},
  };
  for (const auto& [words, hint] : mistakes) {
    EXPECT_THAT(shell("texel convert a.png -o out " + words), exits(2, hint)) << words;
  }
  EXPECT_THAT(shell("texel convert a.png"), exits(2, "-o"));
  EXPECT_THAT(shell("texel convert -o out"), exits(2, "no input"));
  EXPECT_THAT(shell("texel resize a.png"), exits(2, "convert"));
  EXPECT_THAT(shell("texel diff a.png"), exits(2, "two images"));
  EXPECT_THAT(files_below("."), ElementsAre("a.png"));
}

TEST_F(Commands, WithoutADeviceTheyExitWith3AndSayWhatToInstall) {
  save("a.png", scene({4, 4}));
  std::filesystem::create_directory("drivers");
  for (const std::string words :
       {"devices", "convert a.png -o out", "info a.png", "diff a.png a.png"}) {
    EXPECT_THAT(shell("OCL_ICD_VENDORS=\"$PWD/drivers\" texel " + words), exits(3, "pocl"))
        << words;
  }
  EXPECT_THAT(shell("TEXEL_DEVICE=no-such texel convert a.png -o out"), exits(3, "no-such"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Commands, DevicesAreListedAsTextAndJson) {
  const nlohmann::json first = shell("texel devices --json").json_lines().at(0).at(0);
  EXPECT_GE(first["compute_units"], 1);
  EXPECT_EQ(first["has_images"], !first["image_formats"].empty());
  EXPECT_THAT(shell("texel devices").out, HasSubstr("0: " + first["name"].get<std::string>()));
}

TEST_F(Commands, InfoGivesSizeFormatAndStatistics) {
  save("a.png", tiled({{4, 1}, {.channels = 1}}, {10, 20, 30, 41}));
  EXPECT_EQ(shell("texel info a.png").out, "a.png: PNG, 4x1, 8-bit grey, sRGB, no location\n  grey "
                                           "  min 10       max 41       mean 25.25\n");
  const Outcome outcome = shell("texel info gone.png a.png --json");
  EXPECT_THAT(outcome, exits(1, "gone.png"));
  const auto lines = outcome.json_lines();
  EXPECT_TRUE(lines.at(0).contains("error"));
  EXPECT_EQ(lines.at(1)["width"], 4);
  EXPECT_EQ(lines.at(1)["statistics"][0]["mean"], 25.25);
}

TEST_F(Commands, DiffMeasuresAndMapsErrors) {
  const Shape shape{{4, 1}, {.channels = 1}};
  save("a.png", tiled(shape, {10, 20, 30, 40}));
  save("b.png", tiled(shape, {10, 23, 30, 36}));
  const Outcome outcome = shell("texel diff a.png b.png -o map.png --json");
  EXPECT_THAT(outcome, exits(1));
  const nlohmann::json result = outcome.json_lines().at(0);
  EXPECT_EQ(result["max_error"], 4);
  EXPECT_EQ(result["differing_pixels"], 2);
  EXPECT_NEAR(result["psnr"].get<double>(), 40.172, 0.001);
  EXPECT_THAT(samples_in("map.png"), ElementsAre(0, 3, 0, 4));
  EXPECT_THAT(shell("texel diff a.png b.png -o ./b.png"), exits(2, "input"));
}

TEST_F(Commands, DiffComparesPixelsWhateverTheirFormat) {
  save("grey.png", tiled({{2, 1}, {.channels = 1}}, {7, 9}));
  save("rgb.ppm", tiled({{2, 1}}, {7, 7, 7, 9, 9, 9}));
  save("tall.png", tiled({{1, 2}}, {0}));
  const Outcome outcome = shell("texel diff grey.png rgb.ppm");
  EXPECT_THAT(outcome, succeeds());
  EXPECT_EQ(outcome.out, "identical\n");
  EXPECT_THAT(shell("texel diff grey.png tall.png"), exits(1, "2x1", "1x2"));
}

} // namespace
} // namespace texel::test
