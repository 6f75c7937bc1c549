// The engine as a program uses it: views, threads, errors, and the paths that a GPU takes.

#include "engine/support.hpp"
#include "platform/affinity.hpp"
#include "scratch_folder.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <regex>

namespace texel::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Takes the staged transfers and the schedules of a GPU that has no image objects.
const Engine& discrete_engine() {
  static const Engine& discrete = *new Engine([] { // Never destroyed, as `engine()` is not.
    Device device = engine().device();
    device.is_cpu = device.shares_host_memory = device.has_images = false;
    device.is_gpu = true;
    return device;
  }());
  return discrete;
}

TEST(Views, AnyStrideAndAddressWorkAndNothingAroundThemIsTouched) {
  const Image source = noise({37, 23}, {3, Depth::u16});
  const Shape shape = source.shape();
  const Pipeline pipeline = Pipeline().blur(1);
  for (const Engine* tested : {&engine(), &discrete_engine()}) {
    const Image expected = tested->run(pipeline, source.view());
    for (const int gap : {0, 1, 26}) {
      for (const int direction : {1, -1}) {
        const auto pitch = static_cast<std::ptrdiff_t>(shape.row_bytes()) + gap;
        const auto view_in = [&](std::vector<std::byte>& memory) {
          return MutableView{&memory[gap + (direction < 0 ? 22 * pitch : 0)], shape,
                             direction * pitch};
        };
        std::vector<std::byte> in(pitch * 24, std::byte{0xab});
        std::vector<std::byte> out = in;
        std::vector<std::byte> wanted = in;
        copy_pixels(source.view(), view_in(in));
        copy_pixels(expected.view(), view_in(wanted));
        tested->run(pipeline, view_in(in), view_in(out));
        EXPECT_TRUE(out == wanted) << "gap " << gap << ", direction " << direction;
        tested->run(pipeline, view_in(in), view_in(in));
        EXPECT_TRUE(in == wanted) << "in place, gap " << gap << ", direction " << direction;
      }
    }
  }
}

TEST(Views, AWrongOneIsAnErrorThatNamesTheCause) {
  Image image({{8, 8}, {}});
  const auto refusal = [](View source, MutableView result, const char* cause) {
    EXPECT_THAT([&] { engine().run(Pipeline().blur(1), source, result); },
                ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refusal(image.view(), image.view().rows(0, 7), "must be 8x8 8-bit RGB");
  refusal({nullptr, image.shape(), 24}, image.view(), "no pixels");
  refusal({image.view().data, image.shape(), 23}, image.view(), "stride");
  refusal({image.view().data, {{0, 8}, {}}, 24}, image.view(), "0x8");
  refusal({image.view().data, {{1, 8}, {5}}, 24}, image.view(), "5 channels");
  EXPECT_THAT([] { Engine("no such device"); },
              ThrowsMessage<NoDeviceError>(HasSubstr("no such device")));
}

TEST(Engines, ThreadsShareOne) {
  const Pipeline pipeline = Pipeline().blur(1).normalize();
  for (const Engine* tested : {&engine(), &discrete_engine()}) {
    std::vector<std::future<void>> threads(6);
    for (int thread = 0; thread < 6; ++thread) {
      threads[thread] = std::async(std::launch::async, [&, thread] {
        const Image source = noise({40 + 90 * thread, 300 - 41 * thread}, {3, Depth::u16}, thread);
        const Image first = tested->run(pipeline, source.view());
        for (int again = 0; again < 5; ++again) {
          EXPECT_TRUE(identical(tested->run(pipeline, source.view()).view(), first.view()));
        }
      });
    }
    for (auto& thread : threads) {
      thread.get();
    }
  }
}

// With the same programs in each, this aborts PoCL before 7.0 once it has four threads or more.
TEST(Engines, EachThreadMayHaveItsOwn) {
  std::atomic<int> next_width = 0; // It takes a launch that is larger than those in flight.
  const Image source = flat({4096, 64}, {1}, {0.2, 0.2, 0.2, 1});
  const auto work = [&] {
    const Engine own;
    for (int width = 0; (width = next_width += 32) <= source.shape().size.width;) {
      const View part = source.view().region({0, 0, width, 64});
      ASSERT_TRUE(identical(
          own.run(Pipeline().median(2), part, {{.schedule = Schedule::pixel}}).view(), part));
    }
  };
  std::vector<std::future<void>> threads(4);
  for (std::size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::async(std::launch::async, work);
  }
  for (auto& thread : threads) {
    thread.get();
  }
}

TEST(Engines, EachOfPoclsFewThreadsGetsACoreAndTheCallerKeepsThemAll) {
  const std::vector<int> cores = allowed_cores();
  const Device& device = engine().device();
  EXPECT_EQ(allowed_cores(), cores);
  if (device.platform != "Portable Computing Language") {
    return; // Intel's runtime pins threads of its own accord.
  }
  if (cores.size() < 2 || std::getenv("POCL_AFFINITY") != nullptr) {
    GTEST_SKIP() << "there is only one core, or the user has chosen";
  }
  const bool spreads = device.compute_units == std::ssize(cores) && cores.size() <= 4;
  std::vector<int> pinned;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    const std::string status = file_text(thread.path() / "status");
    std::smatch core;
    if (std::regex_search(status, core, std::regex(R"(Cpus_allowed_list:\s(\d+)\n)"))) {
      pinned.push_back(std::stoi(core[1]));
    }
  }
  EXPECT_THAT(pinned, ::testing::UnorderedElementsAreArray(spreads ? cores : std::vector<int>{}));
}

TEST(Engines, AChainCrossesToTheDeviceOnceAndANewSizeBuildsNothing) {
  const Pipeline pipeline = Pipeline().blur(1).blur(2);
  discrete_engine().run(pipeline, noise({50, 40}, {3, Depth::u16}).view());
  Profile profile;
  discrete_engine().run(pipeline, noise({123, 77}, {3, Depth::u16}).view(), {.profile = &profile});
  std::vector<std::string> queues;
  for (const Command& command : profile.commands) {
    queues.push_back(command.queue);
    for (const std::size_t earlier : command.waits_for) {
      EXPECT_GE(command.start_ns, profile.commands[earlier].end_ns);
    }
  }
  EXPECT_THAT(queues, ElementsAre("upload", "compute", "compute", "download"));
  EXPECT_EQ(profile.build_ms, 0);
}

TEST(Engines, AKernelsTimeIsNeverChargedToTheDownload) {
  const Image source = noise({200, 150}, {3, Depth::u16});
  for (const double sigma : {0.3, 18.3}) { // 3 taps, and 111.
    Profile profile;
    discrete_engine().run(Pipeline().blur(sigma), source.view(), {.profile = &profile});
    const Command& download = profile.commands.back();
    EXPECT_EQ(download.stage, Stage::download);
    EXPECT_EQ(download.bytes, source.shape().bytes());
    EXPECT_GE(download.start_ns, profile.commands.rbegin()[1].end_ns);
  }
}

// ctest also runs this with the driver's limit below the usual work-groups.
TEST(Engines, WorkGroupsShrinkToWhatAKernelAllows) {
  Device boastful = engine().device();
  const int most_items = static_cast<int>(boastful.largest_work_group);
  boastful.largest_work_group = largest_side;
  boastful.largest_work_group_sides = {largest_side, largest_side};
  const Engine trusting(boastful);
  const Image source = noise({40, 30}, {});
  const Pipeline pipeline = Pipeline().normalize();

  const Image result = trusting.run(pipeline, source.view(), {plain_variant});
  EXPECT_LE(reference::largest_error(reference::evaluate(pipeline, source.view()), result.view()),
            1);
  const Variant too_wide{.schedule = Schedule::pixel, .work_group = {most_items + 1, 1}};
  EXPECT_THROW(trusting.run(pipeline, source.view(), {too_wide}), UnsupportedError);
}

TEST(Engines, ACpuCopiesNothing) {
  if (!engine().device().is_cpu || !engine().device().shares_host_memory) {
    GTEST_SKIP() << "the device has memory of its own";
  }
  Profile profile;
  engine().run(Pipeline().blur(1), noise({50, 40}, {3, Depth::u16}).view(), {.profile = &profile});
  for (const Command& command : profile.commands) {
    EXPECT_EQ(command.bytes > 0, command.stage == Stage::kernel) << command.label;
  }
}

TEST(Engines, AnUploadedImageGivesTheSamePixels) {
  const Image source = noise({60, 50}, {});
  for (const Layout layout : {Layout::buffer, Layout::image}) {
    Image result(source.shape());
    engine().run(Pipeline().invert(), engine().upload(source.view(), layout), result.view());
    EXPECT_TRUE(identical(result.view(), run("--invert", source).view()));
  }
}

TEST(Measures, StatisticsMatchAPlainSum) {
  for (const Format format : {Format{2, Depth::u16}, Format{3, Depth::u8, true}}) {
    const Image image = run("--contrast 0.7", noise({333, 91}, format));
    const auto bytes = samples_of(image.view());
    const auto words = samples_of<std::uint16_t>(image.view());
    const std::vector<double> samples = format.depth == Depth::u8
                                            ? std::vector<double>(bytes.begin(), bytes.end())
                                            : std::vector<double>(words.begin(), words.end());
    for (const Engine* tested : {&engine(), &discrete_engine()}) {
      const auto found = tested->statistics(image.view());
      ASSERT_EQ(std::ssize(found), format.channels);
      for (std::size_t channel = 0; channel < found.size(); ++channel) {
        ChannelStatistics expected{1e9, 0, 0};
        for (std::size_t i = channel; i < samples.size(); i += found.size()) {
          expected = {std::min(expected.minimum, samples[i]),
                      std::max(expected.maximum, samples[i]),
                      expected.mean + samples[i] / (333 * 91)};
        }
        EXPECT_EQ(found[channel].minimum, expected.minimum);
        EXPECT_EQ(found[channel].maximum, expected.maximum);
        EXPECT_NEAR(found[channel].mean / expected.mean, 1, 1e-6);
      }
    }
  }
}

TEST(Measures, ADifferenceIsCountedAndDrawn) {
  const Image first = flat({4, 1}, {}, {0.2, 0.2, 0.2, 1});
  Image second = Image::copy_of(first.view());
  EXPECT_EQ(engine().difference(first.view(), second.view()).psnr, INFINITY);
  second.view().data[3] = std::byte{51 + 3};
  second.view().data[5] = std::byte{51 - 4};
  second.view().data[10] = std::byte{51 + 1};
  Image map;
  const Difference found = engine().difference(first.view(), second.view(), &map);
  EXPECT_EQ(found.largest_error, 4);
  EXPECT_EQ(found.differing_pixels, 2);
  EXPECT_NEAR(found.psnr, 10 * std::log10(255.0 * 255 * 12 / 26), 1e-9);
  EXPECT_THAT(samples_of(map.view()), ElementsAre(0, 4, 0, 1));
}

TEST(BinaryCache, ADamagedFileIsReplaced) {
  if (!runs_strips(engine().device())) {
    GTEST_SKIP() << "only strips are cached";
  }
  namespace fs = std::filesystem;
  const char* usual = std::getenv("TEXEL_CACHE_DIR");
  const std::string restored = usual != nullptr ? usual : "";
  const ScratchFolder folder;
  setenv("TEXEL_CACHE_DIR", (folder / "").c_str(), 1);
  const auto inverted = [] {
    return samples_of(Engine()
                          .run(Pipeline().invert(), flat({1, 1}, {}, {0, 0.2, 1, 1}).view(),
                               {{.schedule = Schedule::strip}})
                          .view());
  };
  EXPECT_THAT(inverted(), ElementsAre(255, 204, 0));
  const fs::path file = *fs::directory_iterator(folder / "programs");
  const auto written = fs::last_write_time(file);
  EXPECT_THAT(inverted(), ElementsAre(255, 204, 0));
  EXPECT_EQ(fs::last_write_time(file), written);

  const auto cut = fs::file_size(file) - 100;
  fs::resize_file(file, cut);
  EXPECT_THAT(inverted(), ElementsAre(255, 204, 0));
  EXPECT_GT(fs::file_size(file), cut);
  setenv("TEXEL_CACHE_DIR", restored.c_str(), 1);
}

} // namespace
} // namespace texel::test
