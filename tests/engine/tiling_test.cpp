// Tiles and bands give the very pixels that the whole image does.

#include "engine/support.hpp"

namespace texel::test {
namespace {

const Engine& cramped_engine() {
  static const Engine cramped = [] {
    Device device = engine().device();
    device.largest_image = {64, 64};
    device.largest_allocation_bytes = 40000;
    return Engine(device);
  }();
  return cramped;
}

TEST(Tiling, PastTheAllocationLimitNothingChanges) {
  const Image source = noise({131, 97}, {3, Depth::f32});
  for (const char* text :
       {"--resize 43% --sharpen 1 --edge repeat", "--resize 70x260%", "--box 13 --edge mirror",
        "--median 1 --edge repeat", "--rotate 33 --rotate 90", "--pad 300x100 --flip v",
        "--normalize --equalize", "--overlay 50x40/1 --gravity south-east --linear",
        "--overlay 7x5/4 --overlay-width 1500", "--mask 9x9/2 --sobel",
        "--pad 200x97 --trim 1 --sobel", "--perspective 9,0,120,11,140,90,-7,97",
        "--crop 50x40 --gravity auto", "--threshold otsu", "--auto-levels 20", "--clahe 2,2",
        "--adaptive-threshold 13,2"}) {
    Profile profile;
    const Image tiled = cramped_engine().run(parse(text), source.view(), {.profile = &profile});
    EXPECT_TRUE(identical(tiled.view(), run(text, source).view())) << text;
    EXPECT_GT(profile.commands.size(), 8U) << text;
  }
}

TEST(Tiling, OnePixelPastTheLargestImageLeavesNoSeam) {
  const Image source = noise({65, 30}, {4});
  for (const std::string_view edge : Names<Edge>::names) {
    const Pipeline pipeline = Pipeline::parse("--sobel --edge " + std::string(edge));
    const Variant variant{Layout::image, Sampling::sampler, Schedule::pixel};
    EXPECT_TRUE(identical(cramped_engine().run(pipeline, source.view(), {variant}).view(),
                          engine().run(pipeline, source.view(), {variant}).view()))
        << edge;
  }
}

TEST(Tiling, StatisticsAndDifferencesAddUpOverTiles) {
  const Image first = noise({131, 97}, {3, Depth::f32}, 1);
  const Image second = noise({131, 97}, {3, Depth::f32}, 2);
  EXPECT_NEAR(cramped_engine().statistics(first.view())[1].mean,
              engine().statistics(first.view())[1].mean, 1e-6);
  EXPECT_EQ(cramped_engine().difference(first.view(), second.view()).differing_pixels,
            engine().difference(first.view(), second.view()).differing_pixels);
}

TEST(Streaming, GivesThePixelsOfARunAndReadsEveryRowOnce) {
  // Wide enough for several bands.
  const Image source = run("--resize 40000x700! --filter nearest", noise({997, 700}, {1}));
  for (const char* text : {"--blur 3", "--resize 11% --blur 3", "--crop 900x50+7+400", "--flip v",
                           "--crop 40000x300+0+0 --resize 100x210%", "--blur 3 --edge repeat",
                           "--normalize", "--overlay 300x500/3 --margin 150 --gravity north",
                           "--mask 5x5/2", "--pad 40000x750 --trim 1"}) {
    const Pipeline pipeline = parse(text);
    Image streamed(engine().result_shape(pipeline, source.view()));
    int rows_read = 0;
    int rows_written = 0;
    int calls = 0;
    engine().stream(
        pipeline, source.shape(),
        [&](MutableView rows) {
          copy_pixels(source.view().rows(rows_read, rows.shape.size.height), rows);
          rows_read += rows.shape.size.height;
          ++calls;
        },
        [&](View rows) {
          copy_pixels(rows, streamed.view().rows(rows_written, rows.shape.size.height));
          rows_written += rows.shape.size.height;
          ++calls;
        });
    EXPECT_EQ(rows_read, 700) << text;
    EXPECT_EQ(calls > 2, !pipeline.needs_pixels()) << text;
    EXPECT_TRUE(identical(streamed.view(), engine().run(pipeline, source.view()).view())) << text;
  }
}

TEST(Streaming, OneReadingFeedsSeveralPipelines) {
  const Image source = run("--resize 30000x1100! --filter nearest", noise({997, 1100}, {1}));
  const std::vector pipelines = {parse("--resize 7%"), parse("--crop 50x20+3+900"),
                                 parse("--blur 2 --resize 31% --blur 2"),
                                 parse("--crop 99x9+0+0 --invert")};
  std::vector<std::vector<std::uint8_t>> written(pipelines.size());
  std::vector<RowWriter> writers;
  writers.reserve(written.size());
  for (std::vector<std::uint8_t>& samples : written) {
    writers.emplace_back([&samples](View rows) { samples.append_range(samples_of(rows)); });
  }
  int rows_read = 0;
  const auto read = [&](MutableView rows) {
    EXPECT_LT(rows.shape.size.height, 550);
    copy_pixels(source.view().rows(rows_read, rows.shape.size.height), rows);
    rows_read += rows.shape.size.height;
  };
  engine().stream(pipelines, source.shape(), read, writers);
  EXPECT_EQ(rows_read, 1100);
  for (const auto& [pipeline, samples] : std::views::zip(pipelines, written)) {
    EXPECT_TRUE(samples == samples_of(engine().run(pipeline, source.view()).view()))
        << to_string(pipeline);
  }
}

TEST(Streaming, FindsTheBoundsThatARunDoes) {
  const Image source = run("--resize 30000x1100! --filter nearest", bordered({300, 110}, {1}));
  int rows_read = 0;
  const auto read = [&](MutableView rows) {
    copy_pixels(source.view().rows(rows_read, rows.shape.size.height), rows);
    rows_read += rows.shape.size.height;
  };
  EXPECT_EQ(engine().content_bounds({}, source.shape(), read, 10), (Rect{6000, 220, 21000, 860}));
  EXPECT_EQ(engine().content_bounds(source.view(), 10), (Rect{6000, 220, 21000, 860}));
}

} // namespace
} // namespace texel::test
