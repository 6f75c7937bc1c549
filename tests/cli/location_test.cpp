// --keep-metadata=rights and =no-location, on tags that ExifTool writes and reads.

#include "cli/forged.hpp"

namespace texel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Location : public InScratchFolder {
protected:
  /// Every place is called Secret, and every coordinate is 12.3456.
  static void tag(const std::string& paths) {
    ASSERT_THAT(
        shell("exiftool -overwrite_original -m -GPSLatitude=12.3456 -GPSAreaInformation=Secret "
              "-XMP:GPSLongitude=12.3456 -XMP-drone-dji:GpsLatitude=12.3456 -XMP:City=Secret "
              "-XMP:LocationShownCity=Secret -XMP:Country=Secret -IPTC:Sub-location=Secret "
              "-IPTC:Province-State=Secret -UserComment='lat=12.3456' -PNG:Comment='GPS Secret' "
              "-XMP:Title=Caption -IPTC:Headline=Caption -LensModel=Lens -EXIF:Artist=Author "
              "-IPTC:CopyrightNotice=Notice -XMP:Rights=Licence -XMP:WebStatement=Terms " +
              paths),
        succeeds());
  }

  /// Each file's values, on a line.
  static std::vector<std::string> values_in(const std::string& folder) {
    std::vector<std::string> lines;
    for (const auto& file :
         nlohmann::json::parse(shell("exiftool -json -a -G1 -n -u " + folder).out)) {
      lines.push_back(file.dump());
    }
    return lines;
  }

  static auto tells_no_place() {
    return testing::AllOf(Not(HasSubstr("Secret")), Not(HasSubstr("12.345")), Not(HasSubstr("GPS")),
                          Not(HasSubstr("LUMIX")), Not(HasSubstr("Warning")));
  }
  static auto states_rights() {
    return testing::AllOf(HasSubstr("Author"), HasSubstr("Notice"), HasSubstr("Licence"),
                          HasSubstr("Terms"));
  }
};

TEST_F(Location, GoesFromEveryStandardAndTheRightsStay) {
  save("in/png.png", scene({32, 32}));
  save("in/tiff.tif", scene({32, 32}));
  save_camera_jpeg("in/jpeg.jpg");
  add_segment("in/jpeg.jpg", 0xe6, "GoPro Secret");
  tag("in");
  ASSERT_THAT(values_in("in"), testing::Each(HasSubstr("Secret")));
  const std::string convert = "texel convert in --format jpg,png,tif,webp --keep-metadata=";
  ASSERT_THAT(shell(convert + "rights -o rights && " + convert + "no-location -o most"),
              succeeds());

  EXPECT_THAT(values_in("most"),
              testing::AllOf(testing::SizeIs(12), testing::Each(testing::AllOf(
                                                      tells_no_place(), states_rights(),
                                                      HasSubstr("Caption"), HasSubstr("Lens")))));
  EXPECT_THAT(values_in("rights"),
              testing::AllOf(testing::SizeIs(12),
                             testing::Each(testing::AllOf(tells_no_place(), states_rights(),
                                                          Not(HasSubstr("Caption")),
                                                          Not(HasSubstr("Lens"))))));
  EXPECT_THAT(shell("grep -rlE 'Secret|LUMIX' most rights"), exits(1));
}

TEST_F(Location, InPlaceAJpegKeepsItsPixelsAndIsThenUnchanged) {
  save_camera_jpeg("a.jpg");
  tag("a.jpg");
  const std::vector<int> pixels = samples_in("a.jpg");
  const std::string command = "texel convert a.jpg --in-place --keep-metadata=no-location";
  ASSERT_THAT(shell(command), exits(0, "1 converted"));
  EXPECT_THAT(values_in("a.jpg"),
              testing::ElementsAre(testing::AllOf(tells_no_place(), states_rights())));
  EXPECT_EQ(samples_in("a.jpg"), pixels);
  EXPECT_THAT(shell(command), exits(0, "1 unchanged"));
}

TEST_F(Location, InPlaceAVideoGoesOnlyWithConsentAndTheGainMapStays) {
  save_phone_jpeg("a.jpg", true);
  const std::string command = "texel convert a.jpg --in-place --keep-metadata=no-location";
  EXPECT_THAT(shell(command), exits(1, "would lose a video"));
  ASSERT_THAT(shell(command + " --allow-loss"), succeeds());
  EXPECT_THAT(file_text("a.jpg"),
              testing::AllOf(Not(HasSubstr("FILM!")), Not(HasSubstr("MotionPhoto")),
                             HasSubstr("GainMapMax"), HasSubstr("seven")));
  EXPECT_THAT(shell("texel info a.jpg").out, HasSubstr("a gain map"));
}

} // namespace
} // namespace texel::test
