// The tile schedule's kernels where they take words, cross tiles and change method.

#include "engine/support.hpp"
#include "plan/submission.hpp"

#include <fmt/core.h>

namespace texel::test {
namespace {

constexpr Variant tiles{Layout::buffer, Sampling::manual, Schedule::tile};

TEST(EveryTileKernel, MovesEveryPixelFormatAsWords) {
  for (const Format format : all_formats()) {
    const bool in_planes = format.channels > 1 && format.depth == Depth::u16;
    expect_exact("--flip h", format,
                 {in_planes ? Layout::planar : Layout::buffer, Sampling::manual, Schedule::tile},
                 {{144, 21}, {141, 5}});
  }
}

TEST(EveryTileKernel, TakesOnlyTrueNeighboursAsAQuad) {
  for (int width = 1; width <= 16; ++width) {
    expect_exact("--resize " + std::to_string(width) + "x3! --filter nearest", {4}, tiles,
                 {{8, 3}, {18, 3}, {20, 3}});
  }
}

TEST(EveryTileKernel, HasNoSeamBetweenItsTiles) {
  for (const char* text : {"--resize 99%", "--resize 9x70%", "--sharpen 1", "--erode 5",
                           "--median 2", "--sobel", "--rotate 90", "--affine 1,0.1,0,0.004,1,-9"}) {
    expect_exact(text, {}, tiles, {{1200, 70}, {1101, 9}});
  }
}

TEST(EveryTileKernel, SlidesAWindowOfAnyWidth) {
  for (const int radius : {15, 16, 35, 64, 200}) {
    expect_exact("--box " + std::to_string(radius) + " --edge mirror", {4, Depth::u16}, tiles,
                 {{152, 140}, {3, 2}});
    // Blurred noise has few whites, so that a wide window's maximum still varies.
    const Image source = run("--blur 2", noise({300, 212}, {1, Depth::u16}, radius));
    const std::string text = "--dilate " + std::to_string(radius);
    EXPECT_TRUE(identical(run(text, source, tiles).view(), run(text, source, plain_variant).view()))
        << text;
  }
}

TEST(EveryTileKernel, KeepsItsTotalsApartFromAnImageOfTheirSize) {
  expect_exact("--box 16 --edge mirror", {4, Depth::u16}, tiles, {{18, 20}});
}

TEST(EveryTileKernel, AddsInTheSameOrderHoweverTheImageIsDivided) {
  Device device = engine().device();
  device.largest_allocation_bytes = 150000;
  const Engine cramped(device);
  std::mt19937 random(7);
  const auto between = [&random](int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  };
  for (int round = 0; round < 8; ++round) {
    const Image source = noise({between(200, 330), between(200, 270)}, {1, Depth::f32}, round);
    for (const std::string& text :
         {fmt::format("--box {} --edge repeat", between(16, 50)),
          fmt::format("--sharpen {} --edge mirror", between(2, 9)),
          fmt::format("--resize {}x{}!", between(9, 400), between(9, 400))}) {
      Profile profile;
      const Image in_parts = cramped.run(Pipeline::parse(text), source.view(), {tiles, &profile});
      EXPECT_GT(std::ranges::count(profile.commands, Stage::kernel, &Command::stage), 1) << text;
      EXPECT_TRUE(identical(in_parts.view(), run(text, source, tiles).view())) << text;
    }
  }
}

TEST(EveryTileKernel, ShrinksAndBlursOnBothSidesOfTheLongestSingleLaunch) {
  for (const char* text :
       {"--resize 36x3!", "--resize 20x3!", "--resize 1x3!", "--blur 42", "--blur 43"}) {
    expect_exact(text, {4, Depth::u16}, tiles, {{1400, 6}});
  }
}

TEST(EveryTileKernel, KeepsAnInfinityToThePixelsThatReadIt) {
  Image source = flat({40, 40}, {1, Depth::f32}, {0.5, 0.5, 0.5, 1});
  reinterpret_cast<float*>(source.view().row(21))[18] = INFINITY;
  const auto blurred = samples_of<float>(run("--blur 2", source, tiles).view());
  EXPECT_EQ(std::ranges::count(blurred, INFINITY), 13 * 13);
  EXPECT_EQ(std::ranges::count_if(blurred, [](float value) { return std::isnan(value); }), 0);
}

TEST(Slices, GiveThePixelsOfOneLaunch) {
  Device slow = engine().device();
  slow.is_gpu = true;
  slow.compute_units = 1;
  const Image source = noise({400, 330}, {1});
  const Pipeline pipeline = Pipeline::parse("--bilateral 6,30");
  for (const Schedule schedule : {Schedule::pixel, Schedule::tile}) {
    Profile profile;
    const Image sliced =
        Engine(slow).run(pipeline, source.view(), {{.schedule = schedule}, &profile});
    EXPECT_GT(std::ranges::count(profile.commands, Stage::kernel, &Command::stage), 1);
    EXPECT_TRUE(identical(sliced.view(),
                          engine().run(pipeline, source.view(), {{.schedule = schedule}}).view()));
  }
}

TEST(Slices, CoverTheRangeOnceAndKeepEachLaunchShort) {
  const Device gpu{.is_gpu = true,
                   .compute_units = 24,
                   .largest_work_group = 256,
                   .largest_work_group_sides = {256, 256},
                   .local_memory_bytes = 32768,
                   .global_memory_bytes = 1 << 30,
                   .largest_allocation_bytes = 1 << 28};
  const Shape shape{{4000, 3000}, {}};
  for (const char* text : {"--median 50", "--bilateral 20,9", "--blur 300", "--blur 30"}) {
    for (const Schedule schedule : {Schedule::automatic, Schedule::pixel}) {
      const Submission submission = plan_chain(plan_passes(Pipeline::parse(text), shape), shape,
                                               {gpu, {.schedule = schedule}});
      for (const Launch& launch : submission.launches) {
        const std::vector<Rect> slices = slices_of(launch);
        EXPECT_GT(slices.size(), 2) << text;
        std::int64_t items = 0;
        for (const Rect slice : slices) {
          EXPECT_EQ(slice.width % launch.variant.work_group.width +
                        slice.height % launch.variant.work_group.height,
                    0);
          items += slice.size().pixels();
        }
        EXPECT_EQ(items, launch.range.pixels()) << text;
      }
    }
  }
}

} // namespace
} // namespace texel::test
