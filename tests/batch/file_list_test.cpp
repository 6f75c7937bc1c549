#include "batch/file_list.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

#include <random>

namespace texel::test {
namespace {

using namespace std::string_view_literals;
using batch::parse_file_list;
using testing::ElementsAre;

TEST(FileList, ReadsAnyLineEndingAndSkipsBlankLines) {
  EXPECT_THAT(parse_file_list("a b\r\n\r\nc\n \t\nd\re"), ElementsAre("a b", "c", "d", "e"));
  EXPECT_THAT(parse_file_list(""), ElementsAre());
}

TEST(FileList, KeepsLineBreaksBetweenNuls) {
  EXPECT_THAT(parse_file_list("a\nb\0c\0"sv), ElementsAre("a\nb", "c"));
}

TEST(FileList, FollowsAByteOrderMark) {
  EXPECT_THAT(parse_file_list("\xEF\xBB\xBFÖl\r\n"), ElementsAre("Öl"));
  EXPECT_THAT(parse_file_list("\xFF\xFE\xD6\0l\0\r\0\n\0\xFE\x56"sv), ElementsAre("Öl", "图"));
  EXPECT_THAT(parse_file_list("\xFE\xFF\0\xD6\0l"sv), ElementsAre("Öl"));
  EXPECT_THAT([] { parse_file_list("\xFF\xFEx\0y"sv); }, throws_naming<UsageError>("UTF-16"));
}

TEST(FileList, AnyBytesSurviveNulSeparation) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> names(1 + random() % 5, "./");
    std::string list;
    for (std::string& name : names) {
      std::generate_n(std::back_inserter(name), random() % 9, [&] { return 1 + random() % 255; });
      list += name + '\0';
    }
    ASSERT_EQ(parse_file_list(list), names);
  }
}

using ListedNames = InScratchFolder;

TEST_F(ListedNames, AreLiteralFirstAndThenAsWindowsWritesThem) {
  for (const char* name : {"d/a.png", "d/b.png", "d\\b.png", "c.png ", "c.png"}) {
    write_file(name, "");
  }
  write_file("list", " \"d\\a.png\"\t\nd\\b.png\nc.png \nd\\gone.png\n-\n");
  EXPECT_THAT(batch::read_file_list("list"),
              ElementsAre("d/a.png", "d\\b.png", "c.png ", "d\\gone.png", "./-"));
}

} // namespace
} // namespace texel::test
