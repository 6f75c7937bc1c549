// Devices with little memory, and drivers that offer less than they report.

#include "compute/runner.hpp"
#include "compute/selection.hpp"
#include "engine/driver_spy.hpp"

#include <future>

namespace texel::test {
namespace {

constexpr Size card_filling_size{512, 256}; // 128 KiB of grey.
constexpr std::size_t small_card_bytes = 600 << 10;

TEST(DeviceMemory, JobsOnManyThreadsShareOneBudget) {
  const Engine small(as_gpu(false, small_card_bytes));
  const Image source = noise(card_filling_size, {1});
  const Image expected = run("--invert", source);
  const DriverSpy spy;
  std::vector<std::future<void>> threads(6);
  for (int thread = 0; thread < 6; ++thread) {
    threads[thread] = std::async(std::launch::async, [&, rows = 256 >> thread % 3] {
      for (int again = 0; again < 8; ++again) {
        EXPECT_TRUE(identical(small.run(Pipeline().invert(), source.view().rows(0, rows)).view(),
                              expected.view().rows(0, rows)));
      }
    });
  }
  for (auto& thread : threads) {
    thread.get();
  }
  constexpr std::size_t constants_bytes = 48 << 10; // The budget does not count them.
  EXPECT_LE(spy.most_device_bytes, small_card_bytes / 4 * 3 + constants_bytes);
}

TEST(DeviceMemory, UploadedImagesCountForAsLongAsTheyLive) {
  const Engine small(as_gpu(false, small_card_bytes));
  const Image source = noise(card_filling_size, {1});
  const DriverSpy spy;
  std::vector<DeviceImage> uploaded;
  const auto upload = [&] { uploaded.push_back(small.upload(source.view())); };
  for (int i = 0; i < 4; ++i) {
    upload();
  }
  EXPECT_THAT(upload, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("out of memory")));
  const Image tiled = small.run(Pipeline().invert(), source.view());
  EXPECT_GT(spy.launches, 1);
  uploaded.pop_back();
  EXPECT_NO_THROW(upload());
  EXPECT_LE(spy.most_device_bytes, small_card_bytes);
  EXPECT_TRUE(identical(tiled.view(), run("--invert", source).view()));
}

TEST(DeviceMemory, AFailedAllocationFreesTheIdleBlocksAndThenTiles) {
  const Engine gpu(as_gpu(false));
  const Image source = noise(card_filling_size, {1});
  const Image expected = run("--invert", source);
  DriverSpy spy;
  gpu.run(Pipeline().invert(), source.view().rows(0, 100));
  spy.room = 300 << 10;
  spy.launches = 0;
  EXPECT_TRUE(identical(gpu.run(Pipeline().invert(), source.view()).view(), expected.view()));
  EXPECT_EQ(spy.failed_launches, 1);
  EXPECT_EQ(spy.launches, 2);

  spy.room = 100 << 10;
  Image in_place = Image::copy_of(source.view());
  gpu.run(Pipeline().invert(), in_place.view(), in_place.view());
  EXPECT_TRUE(identical(in_place.view(), expected.view()));
  EXPECT_EQ(gpu.difference(source.view(), expected.view()).differing_pixels,
            card_filling_size.pixels());

  spy.room = 0;
  EXPECT_THROW(gpu.run(Pipeline().invert(), source.view()), Error);
}

TEST(DeviceMemory, AJobThatFailsHalfWayCountsNothingTwice) {
  const Engine gpu(as_gpu(false));
  const Image source = noise({64, 32}, {1});
  const double mean = gpu.statistics(source.view()).front().mean;
  DriverSpy spy;
  spy.failing_launch = 0;
  EXPECT_EQ(gpu.statistics(source.view()).front().mean, mean);
  spy.failing_launch = spy.launches + 1;
  EXPECT_THROW(gpu.statistics(source.view()), Error);
}

TEST(LocalMemory, APlanLeavesWhatTheDriverKeeps) {
  const Planner greedy = [](const Device& limits) {
    return Submission{
        .surfaces = {{{}, {1, 1}}},
        .launches = {{.label = "greedy",
                      .variant = {.work_group = {1, 1}},
                      .program = "kernel void run(local int* all) { all[0] = 0; }",
                      .arguments = {{"all", argument::LocalMemory{limits.local_memory_bytes}}},
                      .range = {1, 1}}}};
  };
  Device device = as_gpu(false);
  device.local_memory_bytes = 4096;
  DriverSpy spy;
  spy.reserved_local_bytes = 12;
  Runner runner(device);
  for (int again = 0; again < 2; ++again) { // The second finds the kernel with its argument set.
    const Loaded loaded = runner.load(greedy).value();
    EXPECT_THAT(
        std::get<argument::LocalMemory>(loaded.submission.launches[0].arguments[0].value).bytes,
        ::testing::AllOf(::testing::Le(4096U - 12), ::testing::Ge(4096U - 256)));
    EXPECT_TRUE(runner.run(loaded, {}));
  }
  spy.reserved_local_bytes = 4097;
  EXPECT_THROW(Runner(device).load(greedy), UnsupportedError);
}

TEST(EmbeddedProfile, ADeviceThatLacksWhatKernelsNeedIsRefusedOrPassedOver) {
  const Device full = engine().device();
  DriverSpy spy;
  spy.is_bare_embedded_profile = true;
  Device bare = list_devices().at(full.index);
  const auto is_refused = ::testing::ThrowsMessage<NoDeviceError>(
      ::testing::HasSubstr("64-bit integers, rounding to nearest, infinite and NaN floats"));
  EXPECT_THAT([&] { Engine{bare}; }, is_refused);
  EXPECT_THAT([] { find_device("auto"); }, is_refused);

  bare.is_cpu = bare.shares_host_memory = false;
  bare.is_gpu = true;
  EXPECT_EQ(best_device({bare, full}, "auto").lacks, "");
}

} // namespace
} // namespace texel::test
