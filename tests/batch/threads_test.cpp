// A whole batch in this process, so that ThreadSanitizer sees all that its threads share.

#include "batch/job_list.hpp"
#include "batch/runner.hpp"
#include "batch/trimming.hpp"
#include "codec/colour.hpp"
#include "scratch_folder.hpp"

#include <fmt/core.h>

#include <random>

namespace texel::test {
namespace {

using Threads = InScratchFolder;

Image random_image(Shape shape) {
  Image image(shape);
  std::ranges::generate_n(image.view().data, shape.bytes(), [random = std::minstd_rand()] mutable {
    return static_cast<std::byte>(random() >> 8);
  });
  return image;
}

/// The bytes of each output.
std::map<std::string, std::string> convert_with(int workers, const std::string& output,
                                                const Device& device = find_device()) {
  batch::Request request{.inputs = {"in"},
                         .destination = {output, "", batch::NameTemplate("{stem}-{width}.{ext}")}};
  request.recipe.pipelines.clear();
  for (const char* width : {"50%", "25%"}) {
    request.recipe.pipelines.push_back(request.recipe.layers->parse(std::vector<std::string>{
        "--trim", "0", "--resize", width, "--overlay", "logo.png", "--overlay-width", "9"}));
  }
  batch::SharedEngine engine([&] { return device; });
  batch::MemoryBudget memory(90 << 20);
  const batch::Context context{request, memory, engine, true};
  const auto measure = [&](const batch::Job& job, int frame) {
    return batch::measure_trims(job, frame, context, {});
  };
  std::map<std::string, std::string> files;
  batch::run_jobs(batch::list_jobs(request, measure, workers).jobs, context, workers,
                  *batch::work_alone(), [&](const batch::FileResult& result) {
                    for (const batch::OutputResult& made : result.outputs) {
                      EXPECT_EQ(made.error, "");
                      files[made.path.substr(output.size())] = file_text(made.path);
                    }
                    // Only a stream is decoded in many pieces.
                    EXPECT_EQ(result.times.spans(batch::Phase::decode).size() > 9,
                              result.input == "in/huge.pgm");
                  });
  return files;
}

TEST_F(Threads, SixWorkersWriteWhatOneDoes) {
  std::filesystem::create_directory("in");
  save_image("logo.png", random_image({{12, 8}, {2}}).view());
  for (int i = 0; i < 12; ++i) {
    save_image(fmt::format("in/{}.{}", i, i % 2 == 0 ? "jpg" : "png"),
               random_image({{90 + i % 3, 70}, {}}).view(), {},
               i % 3 == 0 ? ColourSpace{.icc = adobe_rgb_profile()} : ColourSpace{});
  }
  write_file("in/huge.pgm", "P5 10000 8000 255 ");
  std::filesystem::resize_file("in/huge.pgm", 80'000'018);

  const auto alone = convert_with(1, "one");
  EXPECT_EQ(alone.size(), 26U);
  EXPECT_TRUE(convert_with(6, "six") == alone);
}

TEST_F(Threads, FourCoresCutThePyramidsThatOneDoes) {
  save_image("a.ppm", random_image({{150, 70}, {}}).view());
  const auto pyramids_with = [](int cores, const std::string& output) {
    batch::Request request{.inputs = {"a.ppm"}, .destination = {output, "dzi,tif"}};
    request.recipe.makes_pyramids = true;
    request.recipe.tile = 16;
    request.recipe.encoding.compression = TiffCompression::lzw;
    batch::SharedEngine engine([] { return find_device(); });
    batch::MemoryBudget memory(90 << 20);
    batch::run_jobs(batch::list_jobs(request).jobs, {request, memory, engine, false, 1, cores}, 1,
                    *batch::work_alone(), [](const batch::FileResult&) {});
    std::map<std::string, std::string> files;
    for (const std::string& name : files_below(output)) {
      files[name] = file_text(std::filesystem::path(output) / name);
    }
    return files;
  };
  const auto alone = pyramids_with(1, "one");
  EXPECT_EQ(alone.size(), 2U + 50 + 15 + 6 + 2 + 5);
  EXPECT_TRUE(pyramids_with(4, "four") == alone);
}

TEST_F(Threads, ADeviceWithItsOwnMemoryKeepsDecodedJpegsThere) {
  std::filesystem::create_directory("in");
  save_image("logo.png", random_image({{12, 8}, {2}}).view());
  for (int i = 0; i < 6; ++i) {
    save_image(fmt::format("in/{}.jpg", i), random_image({{90 + i, 70}, {}}).view());
  }
  Device apart = find_device();
  apart.shares_host_memory = false;
  EXPECT_TRUE(convert_with(3, "two", apart) == convert_with(1, "one"));
}

} // namespace
} // namespace texel::test
