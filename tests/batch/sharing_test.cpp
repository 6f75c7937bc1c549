#include "batch/sharing.hpp"

#include <gmock/gmock.h>

namespace texel::test {
namespace {

TEST(Sharing, RanksOnTheSameCoresDivideThem) {
  EXPECT_EQ(batch::share_of_cores(16, {.ranks_on_machine = 4, .ranks_on_same_cores = 4}), 4);
  EXPECT_EQ(batch::share_of_cores(4, {.ranks_on_machine = 4, .ranks_on_same_cores = 1}), 4);
  EXPECT_EQ(batch::share_of_cores(2, {.ranks_on_machine = 3, .ranks_on_same_cores = 3}), 1);
}

TEST(Sharing, RanksTakeTurnsAmongTheBestDevices) {
  const std::vector<Device> devices = {{0, "Processor"}, {1, "Card"}, {2, "Card"}};
  std::vector<int> taken;
  for (const int rank : {0, 1, 2}) {
    taken.push_back(batch::device_for_rank(devices, devices[1], {.rank_on_machine = rank}).index);
  }
  EXPECT_THAT(taken, testing::ElementsAre(1, 2, 1));
}

} // namespace
} // namespace texel::test
