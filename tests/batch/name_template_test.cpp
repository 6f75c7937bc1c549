#include "batch/name_template.hpp"
#include "platform/text.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

namespace texel::test {
namespace {

using batch::NameTemplate;

TEST(NameTemplate, FillsEveryField) {
  EXPECT_EQ(NameTemplate("{width}x{height}/{stem}.{ext}").expand({"cat", "png", {3, 2}}),
            "3x2/cat.png");
  EXPECT_EQ(NameTemplate("{{{STEM}}}%d.{ext}").expand({"cat", "png"}), "{cat}%d.png");
}

TEST(NameTemplate, PadsAPageOnRequest) {
  EXPECT_EQ(NameTemplate("{page}-{page:3}-{page:1}").expand({.page = 12}), "12-012-12");
  EXPECT_THROW(NameTemplate("{page:x}"), UsageError);
}

TEST(NameTemplate, NeverExpandsAStem) {
  EXPECT_EQ(NameTemplate("{stem}.{ext}").expand({"{width}{ext}", "png"}), "{width}{ext}.png");
}

TEST(NameTemplate, KnowsWhetherItNeedsTheSize) {
  EXPECT_TRUE(NameTemplate("{height}").uses_size());
  EXPECT_FALSE(NameTemplate("{stem}{{width}}").uses_size());
}

TEST(NameTemplate, RefusesUnknownFieldsAndLoneBraces) {
  EXPECT_THAT([] { NameTemplate("{name}.jpg"); }, throws_naming<UsageError>("'name'", "stem, ext"));
  for (const char* text : {"{stem", "stem}", "{", "{}"}) {
    EXPECT_THROW(NameTemplate{text}, UsageError) << text;
  }
}

TEST(NameTemplate, StaysInsideTheOutputFolder) {
  for (const char* text : {"", "/{stem}", "../{stem}", "a/../../b", "{stem}/", ".", "a/."}) {
    EXPECT_THROW(NameTemplate{text}, UsageError) << text;
  }
  EXPECT_THROW(NameTemplate("{stem}/small.{ext}").expand({"..", "png"}), UsageError);
}

TEST(Printable, EscapesWhatWouldSteerATerminal) {
  EXPECT_EQ(printable("Öl/图片 1.png"), "Öl/图片 1.png");
  EXPECT_EQ(printable("a\x1b[2J\n\xff\xc2\x9b\xe5"), R"(a\x1b[2J\x0a\xff\xc2\x9b\xe5)");
}

} // namespace
} // namespace texel::test
