#include "batch/memory_budget.hpp"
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

} // namespace
} // namespace texel::test
