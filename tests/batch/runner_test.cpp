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

} // namespace
} // namespace texel::test
