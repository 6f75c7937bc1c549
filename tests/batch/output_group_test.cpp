#include "platform/output_group.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

namespace texel::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class Grouping : public InScratchFolder {
protected:
  static void fill(OutputGroup& group) {
    group.add_folder("tiles");
    group.add_file("tiles/new", Bytes{1, 2, 3});
    group.add_file("index", Bytes{'n'});
  }

  const std::array<std::string, 2> names = {"tiles", "index"};
};

TEST_F(Grouping, LeavesNothingUnlessItIsCommitted) {
  {
    OutputGroup group("out", Replace::never);
    fill(group);
    EXPECT_FALSE(fs::exists("out/tiles"));
  }
  EXPECT_TRUE(fs::is_empty("out"));
}

TEST_F(Grouping, ReplacesAWholeFolderAndKeepsItsPermissions) {
  write_file("out/tiles/old", "old");
  write_file("out/index", "old");
  fs::permissions("out/tiles", fs::perms::owner_all);
  {
    OutputGroup group("out", Replace::yes);
    fill(group);
    EXPECT_EQ(group.commit(names, 5'000'000'001), 4U);
  }
  EXPECT_THAT(files_below("out"), ElementsAre("index", "tiles/new"));
  EXPECT_EQ(fs::status("out/tiles").permissions(), fs::perms::owner_all);
  EXPECT_EQ(file_status("out/index").modified_ns, 5'000'000'001);
}

TEST_F(Grouping, TakesAllBackIfOneNameIsTakenMeanwhile) {
  {
    OutputGroup group("out", Replace::never);
    fill(group);
    write_file("out/index", "another program's");
    EXPECT_THAT([&] { group.commit(names, {}); }, throws_naming<Error>("exists"));
  }
  EXPECT_THAT(files_below("out"), ElementsAre("index"));
  EXPECT_EQ(file_text("out/index"), "another program's");
}

} // namespace
} // namespace texel::test
