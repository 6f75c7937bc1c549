// Times texel's defaults for a GPU beside OpenCV's OpenCL path, on one device.
// Usage: bench_device PHOTOGRAPH [REGEX], where REGEX picks from "GROUP/CASE".

#include "cases.hpp"
#include "codec/codec.hpp"
#include "compare/opencv_calls.hpp"
#include "compare/timing.hpp"
#include "compute/runner.hpp"

#include <fmt/core.h>
#include <opencv2/core/ocl.hpp>

#include <cmath>
#include <cstdlib>
#include <regex>

namespace texel::bench {
namespace {

using compare::Trial;

/// Milliseconds.
struct Race {
  double ours = 0;
  std::optional<double> peers{};

  std::optional<double> ratio() const { return peers ? std::optional(*peers / ours) : peers; }
};

struct Row {
  Race on_device;
  Race host_to_host;
  double kernels = 0;
  double copy = 0; ///< The driver's own, of as many bytes as the case reads and writes.
};

compare::Timing timing_of(const Trial& trial) {
  compare::time_in_turns({trial}, {2, 200, 20}); // It compiles, and a GPU raises its clock.
  return compare::time_in_turns({trial}, {3, 200, 100}).front();
}

/// A CPU stands in for a GPU by taking its defaults.
Device as_gpu(Device device) {
  device.is_gpu = true;
  return device;
}

class Workbench {
public:
  Workbench(const Device& device, const char* photograph)
      : engine_(device), runner_(device), context_(handle_of(device)),
        queue_(context_, CL_QUEUE_PROFILING_ENABLE), photograph_(load_image(photograph).image) {}

  Row time(const Case& timed) {
    const Pipeline pipeline = Pipeline::parse(timed.pipeline);
    // Both sides start from ordinary memory, which is not pinned.
    const Image source = Image::copy_of(source_for(timed, engine_, photograph_.view()).view());
    Image result(pipeline.result_shape(source.shape()));
    Row row{.copy = copy_milliseconds((source.shape().bytes() + result.shape().bytes()) / 2)};
    time_on_device(pipeline, source.view(), row);
    row.host_to_host.ours = timing_of([&](Profile& /*unused*/) {
                              engine_.run(pipeline, source.view(), result.view());
                            }).wall.median;
    time_opencv(compare::opencv_calls(single_steps(pipeline, source.shape())), source.view(),
                result.view(), row);
    return row;
  }

private:
  double copy_milliseconds(std::size_t bytes) const {
    const cl::Buffer from(context_, CL_MEM_READ_WRITE, bytes);
    const cl::Buffer to(context_, CL_MEM_READ_WRITE, bytes);
    queue_.enqueueFillBuffer(from, cl_uchar{1}, 0, bytes);
    return timing_of([&](Profile& profile) {
             cl::Event event;
             queue_.enqueueCopyBuffer(from, to, 0, 0, bytes, nullptr, &event);
             event.wait();
             profile.commands.push_back(
                 {.start_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
                  .end_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_END>()});
           })
        .kernel.median;
  }

  /// The submission, and memory for its result.
  std::pair<Loaded, std::shared_ptr<const Block>> load(std::span<const Pass> passes, Shape source) {
    std::optional<Loaded> loaded = runner_.load([&](const Device& limits) {
      return plan_chain(passes, source, {limits, {}, !passes.empty(), true});
    });
    if (!loaded || !loaded->submission.output) {
      throw Error("the device cannot hold the images");
    }
    return {*loaded, runner_.keep(loaded->submission[*loaded->submission.output])};
  }

  void run(const Loaded& loaded, const RunData& data) {
    if (!runner_.run(loaded, data)) {
      throw Error("the device ran out of memory");
    }
  }

  void time_on_device(const Pipeline& pipeline, View source, Row& row) {
    const auto upload = load({}, source.shape);
    run(upload.first, {{source}, upload.second->memory});
    const auto work = load(plan_passes(pipeline, source.shape), source.shape);
    const auto filter = [&](Profile* profile) {
      run(work.first, {{upload.second->memory}, work.second->memory, profile});
    };
    row.kernels = timing_of([&](Profile& profile) { filter(&profile); }).kernel.median;
    row.on_device.ours = timing_of([&](Profile& /*unused*/) { filter(nullptr); }).wall.median;
  }

  static void time_opencv(const std::vector<compare::OpenCvCall>& calls, View source,
                          MutableView result, Row& row) {
    if (calls.empty()) {
      return;
    }
    std::vector<cv::UMat> images(calls.size() + 1);
    const auto filter = [&] {
      for (std::size_t i = 0; i < calls.size(); ++i) {
        calls[i].run(images[i], images[i + 1]);
      }
    };
    row.host_to_host.peers = timing_of([&](Profile& /*unused*/) {
                               mat_over(source).copyTo(images.front());
                               filter();
                               images.back().copyTo(mat_over(result));
                             }).wall.median;
    row.on_device.peers = timing_of([&](Profile& /*unused*/) {
                            filter();
                            cv::ocl::finish();
                          }).wall.median;
  }

  Engine engine_;
  Runner runner_;
  cl::Context context_;
  cl::CommandQueue queue_;
  Image photograph_;
};

std::optional<double> mean_ratio(const std::vector<Row>& rows, Race Row::* race) {
  double log_sum = 0;
  int count = 0;
  for (const Row& row : rows) {
    log_sum += std::log((row.*race).ratio().value_or(1));
    count += (row.*race).peers ? 1 : 0;
  }
  return count > 0 ? std::optional(std::exp(log_sum / count)) : std::nullopt;
}

void run_group(Workbench& workbench, std::span<const Case> cases) {
  fmt::print("\n| {}, ms | Kernels | Share of copy speed | On the device | OpenCV | Ratio | Host "
             "to host | OpenCV | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
             cases.front().group);
  const auto cells = [](Race race) {
    return fmt::format("{} | {} | {}", figure(race.ours), figure(race.peers), figure(race.ratio()));
  };
  std::vector<Row> rows;
  for (const Case& timed : cases) {
    const Row& row = rows.emplace_back(workbench.time(timed));
    fmt::print("| {} | {} | {:.0f}% | {} | {} |\n", timed.name, figure(row.kernels),
               100 * row.copy / row.kernels, cells(row.on_device), cells(row.host_to_host));
    std::fflush(stdout);
  }
  fmt::print("| Geometric mean | | | | | {} | | | {} |\n",
             figure(mean_ratio(rows, &Row::on_device)),
             figure(mean_ratio(rows, &Row::host_to_host)));
}

} // namespace
} // namespace texel::bench

int main(int count, char** arguments) try {
  using namespace texel::bench;
  if (count < 2 || count > 3) {
    fmt::print(stderr, "usage: bench_device PHOTOGRAPH [REGEX]\n");
    return 2;
  }
  const texel::Device device = texel::find_device();
  setenv("OPENCV_OPENCL_DEVICE",
         fmt::format(":GPU|CPU:{}", device.name.substr(0, device.name.find(':'))).c_str(), 1);
  if (!cv::ocl::useOpenCL()) {
    throw texel::Error("OpenCV cannot use " + device.name);
  }
  fmt::print("{}{}; {}, driver {}; OpenCV {}\n", device.name,
             device.is_gpu ? "" : ", standing in for a GPU", device.platform, device.driver,
             cv::getVersionString());

  std::vector<Case> cases = all_cases();
  const std::regex wanted(count == 3 ? arguments[2] : "^headline");
  std::erase_if(cases, [&](const Case& timed) {
    return !std::regex_search(timed.group + "/" + timed.name, wanted);
  });
  Workbench workbench(as_gpu(device), arguments[1]);
  for (auto first = cases.begin(), end = first; first != cases.end(); first = end) {
    end = std::find_if(first, cases.end(),
                       [&](const Case& next) { return next.group != first->group; });
    run_group(workbench, {first, end});
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
