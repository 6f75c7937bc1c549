#include "batch/memory_budget.hpp"
#include "batch/quantity.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

#include <atomic>
#include <random>
#include <thread>

namespace texel::test {
namespace {

using batch::MemoryBudget;

TEST(MemoryBudget, ThreadsNeverHoldMoreThanTheLimit) {
  MemoryBudget budget(100);
  std::atomic<std::size_t> held = 0;
  std::vector<std::jthread> threads(6);
  for (std::size_t seed = 0; seed < threads.size(); ++seed) {
    threads[seed] = std::jthread([&, seed] {
      std::mt19937 random(seed);
      for (int round = 0; round < 100; ++round) {
        const std::size_t bytes = random() % 101;
        const MemoryBudget::Claim claim(budget, bytes);
        EXPECT_LE(held += bytes, 100U);
        std::this_thread::yield();
        held -= bytes;
      }
    });
  }
}

TEST(MemoryBudget, RefusesWhatCouldNeverFit) {
  MemoryBudget budget(1 << 20);
  EXPECT_THAT([&] { MemoryBudget::Claim(budget, 3 << 20); },
              throws_naming<Error>("3.0 MiB", "1.0 MiB", "--memory"));
}

TEST(Quantity, ReadsSizesAsPeopleTypeThem) {
  for (const char* text : {"512M", "512m", "512MB", "512 MiB", "0.5G", "512Mi", "536870912"}) {
    EXPECT_EQ(batch::parse_bytes(text), 512U << 20) << text;
  }
  for (const char* text : {"", "M", "0", "-1G", "1X", "nan", "1,5G"}) {
    EXPECT_THROW(batch::parse_bytes(text), UsageError) << text;
  }
}

TEST(Quantity, ReadsPixelCounts) {
  for (const char* text : {"50M", "50 MP", "50mpx", "5e7", "50000000"}) {
    EXPECT_EQ(batch::parse_pixel_count(text), 50'000'000) << text;
  }
  EXPECT_EQ(batch::parse_pixel_count("2^32"), std::int64_t{1} << 32);
  EXPECT_GT(batch::parse_pixel_count("1e300"), std::int64_t{1} << 48);
}

TEST(Quantity, ReadsWidths) {
  EXPECT_THAT(batch::parse_widths("640, 320,640"), testing::ElementsAre(640, 320));
  for (const char* text : {"", "320,", "0", "1.5", "320x200", "1e9"}) {
    EXPECT_THROW(batch::parse_widths(text), UsageError) << text;
  }
}

} // namespace
} // namespace texel::test
