// .cube files as editors save them.

#include "engine/support.hpp"

namespace texel::test {
namespace {

/// Red and blue change places.
const std::string swapping_entries = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
const std::string swapping_cube = "LUT_3D_SIZE 2\n" + swapping_entries;

class CubeFiles : public InScratchFolder {
protected:
  static Pipeline look_of(const std::string& text) {
    write_file("look.cube", text);
    return Pipeline().lut("look.cube");
  }

  static std::vector<std::uint8_t> applied(const std::string& text, reference::Pixel pixel) {
    return samples_of(engine().run(look_of(text), flat({1, 1}, {}, pixel).view()).view());
  }
};

TEST_F(CubeFiles, RedChangesFastest) {
  EXPECT_THAT(applied(swapping_cube, {0.2, 0.4, 1, 1}), ::testing::ElementsAre(255, 102, 51));
}

TEST_F(CubeFiles, HowAnEditorSavedThemChangesNothing) {
  const Pipeline clean = look_of(swapping_cube);
  for (const std::string& text :
       {"\xef\xbb\xbf" + replaced(swapping_cube, "\n", "\r\n"), replaced(swapping_cube, "\n", "\r"),
        replaced(swapping_cube, " ", "\t "), replaced(swapping_cube, "\n", " # why\n\n  "),
        replaced(swapping_cube, "1", "+1.0E+00"), lower_case(swapping_cube),
        std::string(stripped(swapping_cube)),
        "# Made by hand\nTITLE \"LUT_1D_SIZE #3\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n" +
            swapping_cube}) {
    EXPECT_EQ(look_of(text), clean) << text;
  }
}

TEST_F(CubeFiles, DomainsAndRangesSayWhatTheAxesSpan) {
  using ::testing::ElementsAre;
  const reference::Pixel pixel{0.2, 0.4, 1, 1};
  EXPECT_THAT(applied("DOMAIN_MAX 0.2 1 5\n" + swapping_cube, pixel), ElementsAre(51, 102, 255));
  EXPECT_THAT(applied("LUT_3D_INPUT_RANGE 0 0.4\n" + swapping_cube, {0, 0.4, 0.8, 1}),
              ElementsAre(255, 255, 0));
  EXPECT_THAT(applied("LUT_IN_VIDEO_RANGE\n" + swapping_cube, {0, 0, 1, 1}),
              ElementsAre(234, 16, 16));
  EXPECT_THAT(applied("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + swapping_cube, pixel),
              ElementsAre(255, 102, 51));
  EXPECT_THAT(applied("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n1 1 1\n0 0 0\n" + swapping_entries, pixel),
              ElementsAre(0, 153, 204));
}

TEST_F(CubeFiles, AWrongOneIsRefusedWithItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"LUT_3D_SIZE 130\n", "line 1: LUT_3D_SIZE must be a whole number from 2 to 129"},
           {"\r\n\r\nLUT_3D_SIZE 2\r\n0 0\r\n", "line 4: it needs 3 numbers"},
           {"LUT_3D_SIZE 2\n0,5 0 0\n", "line 2: it has a comma"},
           {"LUT_3D_SIZE 2\n0 nan 0\n", "line 2: it has something that is not a number"},
           {"LUT_3D_SIZE 2\n0 0 0\n", "line 2: the file ends after 1 of its 8 entries"},
           {swapping_cube + "0 0 0\n", "line 10: the table already has its 8"},
           {swapping_cube + "DOMAIN_MIN 0 0 0\n", "line 10: an entry"},
           {swapping_entries, "line 1: an entry comes before"},
           {"LUT_3D_SIZE 2\n" + swapping_cube, "line 2: LUT_3D_SIZE is given twice"},
           {"DOMAIN_MAX 1 0 1\n" + swapping_cube, "from a lower value to a higher"},
           {"<html>\n", "line 1"},
           {"# Nothing\n", "without a LUT_3D_SIZE"},
           {std::string("\xff\xfeL\0U\0", 6), "UTF-16"}}) {
    EXPECT_THAT([&] { look_of(text); }, throws_naming<UsageError>("look.cube", message));
  }
}

} // namespace
} // namespace texel::test
