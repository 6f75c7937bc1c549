#include "cases.hpp"

#include "core/text.hpp"
#include "ops/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::bench {
namespace {

constexpr Size three_megapixels{2000, 1500};

std::vector<Case> headline_cases() {
  const std::string group = "headline";
  return {
      {group, "Lanczos3 to 1280x960", "--resize 1280x960"},
      {group, "Bilinear 3 to 12 MP", "--resize 200% --filter bilinear", three_megapixels},
      {group, "Bicubic 3 to 12 MP", "--resize 200% --filter bicubic", three_megapixels},
      {group, "Gaussian sigma 3", "--blur 3"},
      {group, "Gaussian sigma 10", "--blur 10"},
      {group, "Box 15x15", "--box 7"},
      {group, "3x3 convolution", "--convolve 1,2,1;2,5,2;1,2,1"},
      {group, "Median 3x3", "--median 1"},
      {group, "Median 5x5", "--median 2"},
      {group, "Bilateral 9x9", "--bilateral 2.5,30"},
      // About the centre and on a canvas of the same size, which suits OpenCV best.
      {group, "Rotate 30 degrees", "--affine 0.866025,-0.5,1017.95,0.5,0.866025,-799.04"},
  };
}

} // namespace

std::vector<Case> all_cases() {
  std::vector<Case> cases = headline_cases();

  for (const char* pipeline : {"--resize 256",
                               "--resize 23%",
                               "--resize 50% --filter box",
                               "--resize 87%",
                               "--resize 137% --filter bicubic",
                               "--resize 40% --filter nearest",
                               "--blur 0.6",
                               "--blur 1.5",
                               "--blur 5",
                               "--blur 30",
                               "--box 1",
                               "--box 15",
                               "--box 100",
                               "--erode 1",
                               "--erode 7",
                               "--erode 100",
                               "--median 3",
                               "--median 5",
                               "--median 20",
                               "--convolve 1,1,2,1,1;1,2,3,2,1;2,3,9,3,2;1,2,3,2,1;1,1,2,1,1",
                               "--bilateral 1,20",
                               "--rotate 90",
                               "--rotate 3",
                               "--rotate 30 --filter bicubic",
                               "--resize 1920 --blur 1 --contrast 1.2 --sharpen 1"}) {
    cases.push_back({"other", pipeline, pipeline, {4321, 2879}});
  }

  for (const OptionHelp& option : pipeline_options()) {
    if (!option.is_setting && !option.names_file && option.name != "flatten") {
      const std::string pipeline(stripped("--" + option.name + " " + option.example));
      cases.push_back({"catalogue", pipeline, pipeline, {3264, 2448}});
    }
  }

  for (const Case& headline : headline_cases()) {
    for (const Format format :
         {Format{1}, Format{4}, Format{3, Depth::u16}, Format{3, Depth::f32}}) {
      cases.push_back({to_string(format), headline.name, headline.pipeline, headline.size, format});
    }
  }
  for (const char* pipeline :
       {"--resize 32%", "--resize 200% --filter bilinear", "--resize 200% --filter bicubic",
        "--blur 3", "--blur 10", "--box 7", "--convolve 1,2,1;2,5,2;1,2,1", "--median 1",
        "--median 2", "--bilateral 2.5,30", "--rotate 30"}) {
    for (const Size size : {Size{256, 256}, {803, 535}, {6720, 4480}}) {
      cases.push_back({to_string(size), pipeline, pipeline, size});
    }
  }
  for (const char* pipeline : {"--gray", "--saturation 1.5", "--threshold 128"}) {
    for (const Size size : {Size{256, 256}, {1921, 1080}, {6720, 4480}}) {
      cases.push_back({"per pixel", to_string(size) + " " + pipeline, pipeline, size});
    }
  }
  for (const char* pipeline : {"--overlay 400x150", "--overlay 100%", "--trim 10"}) {
    for (const Size size : {Size{803, 535}, {1921, 1080}, {4321, 2879}}) {
      cases.push_back({"layers and trim", to_string(size) + " " + pipeline, pipeline, size});
    }
  }
  cases.push_back({"layers and trim", "RGBA --overlay 100%", "--overlay 100%", {4321, 2879}, {4}});
  for (const Size size : {Size{1240, 1754}, {4960, 7016}}) { // A4 at 150 and 600 dots an inch.
    const auto add = [&](const char* pipeline, int channels) {
      cases.push_back(
          {"scans",
           fmt::format("{} {} {}", to_string(size), channels == 1 ? "grey" : "RGB", pipeline),
           pipeline,
           size,
           {channels}});
    };
    for (const char* pipeline : {"--threshold otsu", "--adaptive-threshold 15,10",
                                 "--adaptive-threshold 50,10", "--clahe 2", "--auto-levels 1"}) {
      add(pipeline, 1);
    }
    for (const int channels : {1, 3}) {
      add("--perspective 14%,9%,88%,12%,93%,90%,8%,86%", channels);
    }
  }
  std::stable_sort(cases.begin() + std::ssize(headline_cases()), cases.end(),
                   [](const Case& a, const Case& b) { return a.group > b.group; });
  return cases;
}

Image source_for(const Case& timed, const Engine& engine, View photograph) {
  // The lower contrast leaves --normalize something to do, and a border --trim.
  return engine.run(Pipeline()
                        .cover(timed.size)
                        .zoom(timed.pipeline.starts_with("--trim") ? 0.8 : 1)
                        .contrast(0.9)
                        .to_channels(timed.format.channels)
                        .to_depth(timed.format.depth),
                    photograph);
}

Pipeline pipeline_for(const Case& timed, const Engine& engine, View photograph) {
  // A layer's name is its geometry. Its alpha varies everywhere, which leaves nobody a shortcut.
  return Pipeline::parse(timed.pipeline, [&](const std::string& geometry) {
    const Size size = Pipeline().resize(geometry).result_shape({timed.size}).size;
    return Layer{std::make_shared<Image>(
        engine.run(Pipeline().mask(photograph).cover(size).flip(Flip::vertical), photograph))};
  });
}

std::string figure(std::optional<double> value) {
  return value ? fmt::format("{:.{}f}", *value,
                             *value < 1     ? 3
                             : *value < 10  ? 2
                             : *value < 100 ? 1
                                            : 0)
               : "-";
}

} // namespace texel::bench
