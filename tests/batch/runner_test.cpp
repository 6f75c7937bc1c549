#include "batch/file_conversion.hpp"
#include "batch/job_list.hpp"
#include "batch/runner.hpp"
#include "scratch_folder.hpp"

namespace texel::test {
namespace {

using Running = InScratchFolder;

TEST_F(Running, AFileThatTheDeviceCannotHoldFailsAlone) {
  write_file("in/large.pgm", "P5 400 400 255\n" + std::string(160'000, 'x'));
  write_file("in/small.pgm", "P5 4 4 255\n" + std::string(16, 'x'));
  const batch::Request request{.inputs = {"in"},
                               .destination = {"out"},
                               .recipe = {.pipelines = {Pipeline().resize("1x1")}}};
  batch::SharedEngine engine([] {
    Device device = find_device();
    device.largest_allocation_bytes = 100'000;
    return device;
  });
  batch::MemoryBudget memory(1 << 30);
  std::vector<std::string> errors;
  run_jobs(list_jobs(request).jobs, {request, memory, engine}, 1, *batch::work_alone(),
           [&](const batch::FileResult& result) { errors.push_back(result.outputs.at(0).error); });
  EXPECT_THAT(errors, testing::ElementsAre(testing::HasSubstr("device"), ""));
  EXPECT_THAT(files_below("out"), testing::ElementsAre("small.pgm"));
}

TEST_F(Running, AJpegIsDecodedAgainIfItsResultDoesNotFitBesideItOnTheDevice) {
  Image image({{200, 150}, {}});
  std::ranges::generate_n(image.view().data, image.shape().bytes(),
                          [next = 0] mutable { return static_cast<std::byte>(next++ / 5); });
  save_image("a.jpg", image.view());
  const auto convert = [](const std::string& output, std::size_t largest_allocation) {
    const batch::Request request{.inputs = {"a.jpg"},
                                 .destination = {output},
                                 .recipe = {.pipelines = {Pipeline().resize("400%")}}};
    batch::SharedEngine engine([&] {
      Device device = find_device();
      device.shares_host_memory = false;
      device.largest_allocation_bytes = largest_allocation;
      return device;
    });
    batch::MemoryBudget memory(1 << 30);
    return convert_file(list_jobs(request).jobs.at(0), {request, memory, engine}).decoding.jpeg;
  };
  EXPECT_EQ(convert("once.ppm", 1 << 26), batch::Decoding::Jpeg::kernels);
  EXPECT_EQ(convert("twice.ppm", 1 << 20), batch::Decoding::Jpeg::libjpeg);
  EXPECT_EQ(load_image("twice.ppm").image.shape().size, (Size{800, 600}));
  EXPECT_TRUE(file_text("twice.ppm") == file_text("once.ppm"));
}

} // namespace
} // namespace texel::test
