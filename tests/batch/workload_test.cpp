#include "batch/job_list.hpp"
#include "batch/shared_engine.hpp"
#include "batch/workload.hpp"
#include "scratch_folder.hpp"

namespace texel::test {
namespace {

using batch::Workload;

Device card() { return {.index = 0, .name = "Card", .is_gpu = true, .compute_units = 40}; }

Device processor(int cores = 4) {
  return {.index = 1,
          .name = "Processor",
          .platform = "Portable Computing Language",
          .is_cpu = true,
          .shares_host_memory = true,
          .compute_units = cores};
}

Workload photos(double count, std::string_view operations, Variant variant = {}) {
  const Workload one =
      batch::workload_of({{Pipeline::parse(operations)}, variant}, {{4000, 3000}, {}});
  return {count * one.taps, count * one.bytes, one.suits_strips};
}

std::string taken_for(Workload work, const std::vector<Device>& devices = {card(), processor()}) {
  return batch::choose_for_work(devices, [&] { return work; }).device.name;
}

TEST(AutoDevice, LightWorkGoesToTheCpuHoweverMuchThereIs) {
  for (const char* light : {"", "--invert", "--resize 1280", "--blur 1", "--dilate 50"}) {
    EXPECT_EQ(taken_for(photos(1, light)), "Processor") << light;
    EXPECT_EQ(taken_for(photos(10000, light), {card(), processor(16)}), "Processor") << light;
  }
  EXPECT_THAT(
      batch::choose_for_work({card(), processor()}, [] { return photos(1, "--invert"); }).reason,
      testing::StartsWith("Processor was taken because the work, about 0.5 taps for each byte"));
}

TEST(AutoDevice, HeavyWorkGoesToTheGpuOnceItPaysForTheStart) {
  EXPECT_EQ(taken_for(photos(1, "--blur 20")), "Processor");
  EXPECT_EQ(taken_for(photos(100, "--blur 20")), "Card");
  EXPECT_EQ(taken_for(photos(100, "--blur 20"), {card(), processor(128)}), "Processor");
  Device integrated = card();
  integrated.shares_host_memory = true;
  EXPECT_EQ(taken_for(photos(10000, "--invert"), {integrated, processor()}), "Card");
}

TEST(AutoDevice, ACpuCountsOnlyIfItRunsTheWorkInStrips) {
  Device other = processor();
  other.platform = "rusticl";
  EXPECT_EQ(taken_for({}, {card(), other}), "Card");
  EXPECT_EQ(taken_for({}, {other}), "Processor");
  EXPECT_EQ(taken_for(photos(1, "--invert", {.layout = Layout::image})), "Card");
  EXPECT_EQ(taken_for(photos(1, "--invert", {.schedule = Schedule::tile})), "Card");
}

using Estimating = InScratchFolder;

TEST_F(Estimating, AFewHeadersStandForAllTheFilesThatCanBeRead) {
  for (int i = 0; i < 20; ++i) {
    write_file("in/" + std::to_string(i) + ".pgm", "P5 10 10 255\n" + std::string(100, 'x'));
  }
  write_file("in/damaged.pgm", "P5 0 0 " + std::string(9999, 'x'));
  const batch::Request request{
      .inputs = {"in"}, .destination = {"out"}, .recipe = {.pipelines = {Pipeline().invert()}}};
  const Workload work = estimate_workload(list_jobs(request).jobs, request.recipe);
  EXPECT_DOUBLE_EQ(work.taps, 2000);
  EXPECT_DOUBLE_EQ(work.bytes, 4000);
}

TEST_F(Estimating, AJpegCostsItsDecodingAndTravelsCompressed) {
  Image flat({{400, 300}, {}});
  std::fill_n(flat.view().data, flat.shape().bytes(), std::byte{9});
  save_image("a.jpg", flat.view());
  batch::Request request{.inputs = {"a.jpg"}, .destination = {"out"}};
  const Workload by_kernels = estimate_workload(list_jobs(request).jobs, request.recipe);
  request.recipe.exact = true;
  const Workload by_libjpeg = estimate_workload(list_jobs(request).jobs, request.recipe);
  EXPECT_GT(by_kernels.taps, by_libjpeg.taps + flat.shape().bytes());
  EXPECT_LT(by_kernels.bytes, 0.6 * by_libjpeg.bytes);
}

TEST(SharedEngine, AllocatingDoesNotStartIt) {
  const batch::SharedEngine engine([]() -> Device { throw NoDeviceError("it was started"); });
  EXPECT_NO_THROW(engine.allocate({{1000, 1000}, {}}));
}

} // namespace
} // namespace texel::test
