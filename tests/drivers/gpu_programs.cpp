// Writes the programs that `auto` would run on a GPU into a folder, for compilers that need no GPU.
//
//   gpu_programs FOLDER [REGEX]
//
// A file's name is the case, the format, the launch's number and its schedule, as in
// "blur_3.rgb8.1.tile.cl". A program is written once, under the first of its names that matches.

#include "ops/catalogue.hpp"
#include "plan/jpeg_launches.hpp"
#include "samples/samples.hpp"

#include <fmt/core.h>
#include <fmt/os.h>

#include <regex>
#include <set>

namespace texel {
namespace {

/// The limits that AMD's and Intel's GPUs have in common.
Device made_up_gpu() {
  return {.name = "a made-up GPU",
          .is_gpu = true,
          .compute_units = 40,
          .largest_work_group = 256,
          .largest_work_group_sides = {256, 256},
          .local_memory_bytes = 64 << 10,
          .global_memory_bytes = 8ULL << 30,
          .largest_allocation_bytes = 2ULL << 30,
          .has_images = true,
          .largest_image = {16384, 16384}};
}

/// Each operation's example, and the sizes and settings that lead to other programs.
std::vector<std::string> pipelines() {
  std::vector<std::string> texts;
  for (const Entry& entry : catalogue()) {
    if (entry.name != "kernel" && entry.name != "lut") {
      texts.push_back(fmt::format("--{} {}", entry.name, entry.example));
    }
  }
  for (const char* name : {"blur", "sharpen", "box", "erode", "dilate"}) {
    for (const int radius : {1, 2, 5, 20, 300}) {
      texts.push_back(fmt::format("--{} {}", name, radius));
    }
  }
  texts.insert(texts.end(), {"--median 2",
                             "--median 3",
                             "--median 7",
                             "--median 20",
                             "--median 50",
                             "--bilateral 0.5,30",
                             "--bilateral 20,30",
                             "--convolve emboss",
                             "--resize 2%",
                             "--resize 25%",
                             "--resize 200%",
                             "--resize 200% --filter bilinear",
                             "--resize 50% --filter nearest",
                             "--resize 50% --linear",
                             "--rotate 90",
                             "--threshold otsu",
                             "--adaptive-threshold 40,5",
                             "--crop 99x99 --gravity auto",
                             "--perspective 0,0,100%,-30%,100%,130%,0,100%",
                             "--rotate 30 --filter lanczos3",
                             "--affine 0.2,0.1,0,0,0.2,0",
                             "--blur 3 --edge mirror",
                             "--blur 3 --edge repeat",
                             "--blur 3 --edge zero",
                             "--resize 50% --contrast 1.2 --saturation 1.5 --gamma 2.2"});
  return texts;
}

/// "--resize 50% --linear" becomes "resize_50%_linear".
std::string file_name_of(const std::string& pipeline) {
  const std::string words = std::regex_replace(pipeline, std::regex("--| $"), "");
  return std::regex_replace(words, std::regex("[ ;]"), "_");
}

void write_programs(const std::string& folder, const std::regex& wanted) {
  const Device device = made_up_gpu();
  const auto logo = [](const std::string& /*name*/) {
    return Layer{std::make_shared<Image>(Shape{{64, 32}, {4}})};
  };
  std::set<std::string> written;
  const auto write = [&](const std::string& name, const Submission& submission) {
    int number = 0;
    for (const Launch& launch : submission.launches) {
      const std::string file =
          fmt::format("{}.{}.{}", name, ++number, name_of(launch.variant.schedule));
      if (std::regex_search(file, wanted) && written.insert(launch.program).second) {
        fmt::output_file(fmt::format("{}/{}.cl", folder, file)).print("{}", launch.program);
      }
    }
  };

  for (const auto& [format_name, format] : {std::pair{"rgb8", Format{3, Depth::u8}},
                                            {"rgba8", {4, Depth::u8}},
                                            {"grey8", {1, Depth::u8}},
                                            {"rgb16", {3, Depth::u16}},
                                            {"greya16", {2, Depth::u16}},
                                            {"rgba32f", {4, Depth::f32}}}) {
    const Shape shape{{1920, 1080}, format};
    for (const std::string& text : pipelines()) {
      write(fmt::format("{}.{}", file_name_of(text), format_name),
            plan_chain(plan_passes(Pipeline::parse(text, logo), shape), shape, {device}));
    }
    write(fmt::format("lut.{}", format_name),
          plan_chain(plan_passes(pipeline_of(samples::warm_look()), shape), shape, {device}));
    write(fmt::format("statistics.{}", format_name),
          plan_measuring(copying_pass(shape), whole_of(shape.size), {device}));
    write(fmt::format("bounds.{}", format_name), plan_bounds(shape, 10, {device}));
    write(fmt::format("difference.{}", format_name), plan_difference(shape, false, device));
    write(fmt::format("difference_map.{}", format_name), plan_difference(shape, true, device));
  }
  write("jpeg", jpeg::plan_counting({}, 1, {}, device));
  if (written.empty()) {
    throw std::runtime_error("no program's name matches");
  }
}

} // namespace
} // namespace texel

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) {
    fmt::print(stderr, "usage: gpu_programs FOLDER [REGEX]\n");
    return 2;
  }
  texel::write_programs(argv[1], std::regex(argc == 3 ? argv[2] : ""));
} catch (const std::exception& error) {
  fmt::print(stderr, "gpu_programs: {}\n", error.what());
  return 1;
}
