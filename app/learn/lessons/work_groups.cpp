#include "learn/lessons/experiments.hpp"

namespace texel::learn {
namespace {

bool group_fits(const Lab& lab, const cl::Kernel& kernel, Size group) {
  const Size sides = lab.facts.largest_work_group_sides;
  return std::size_t(group.pixels()) <= lab.largest_group(kernel) && group.width <= sides.width &&
         group.height <= sides.height;
}

// The global size counts work-items, not groups, and in OpenCL 1.2 must be a multiple of the local
// size.
Image paint_in_groups(const Lab& lab, Size global, Size local) {
  const cl::Buffer pixels = lab.zeros<cl_uchar4>(global.pixels());
  lab.launch(lab.kernel("paint_groups", pixels), cl::NDRange(global.width, global.height),
             cl::NDRange(local.width, local.height));
  return image_from(lab.read<cl_uchar>(pixels), global.width, 4);
}

constexpr Size painted_size{32, 16};
constexpr std::array painted_groups = {Size{8, 8}, Size{16, 2}};

void show_groups(const Lab& lab, Results& results) {
  Html pictures;
  for (const Size local : painted_groups) {
    pictures += picture(
        paint_in_groups(lab, painted_size, local).view(),
        fmt::format("{} items, in groups of {}", to_string(painted_size), to_string(local)));
  }
  const bool is_separate = lab.device.getInfo<CL_DEVICE_LOCAL_MEM_TYPE>() == CL_LOCAL;
  results.show("groups", gallery(pictures),
               fmt::format("This device has {} compute units. A group may have up to {} items and "
                           "{} KiB of local memory, which here is {}.",
                           lab.facts.compute_units, lab.facts.largest_work_group,
                           lab.facts.local_memory_bytes / 1024,
                           is_separate ? "a memory of its own" : "only a part of global memory"));
}

// The host says how much local memory each group gets, but can never read or write it.
cl::Kernel blur_kernel(const Lab& lab, bool uses_tile, Size group, const cl::Buffer& source,
                       const cl::Buffer& result) {
  const int border = 3;
  const std::size_t tile = (group.width + 2 * border) * (group.height + 2 * border) * sizeof(float);
  return uses_tile ? lab.kernel("blur_local", source, result, cl::Local(tile))
                   : lab.kernel("blur_global", source, result);
}

std::vector<float> square_means(const std::vector<float>& grey, int width) {
  const Image picture = image_from(grey, width, 1);
  std::vector<float> means(grey.size());
  for (int i = 0; i < std::ssize(means); ++i) {
    means[i] = square_mean(picture.view(), i % width, i / width, 0, 3);
  }
  return means;
}

void show_sweep(const Lab& lab, Results& results) {
  const std::vector<float> grey = grey_scene<float>(lab.side);
  const std::vector<float> means = square_means(grey, lab.side);
  const cl::Buffer source = lab.buffer_of(grey);
  std::vector<Entrant> entrants;
  std::size_t without_tile = 0;
  for (const bool uses_tile : {false, true}) {
    const char* name = uses_tile ? "blur_local" : "blur_global";
    for (const Size group : {Size{1, 1}, {4, 4}, {16, 16}, {64, 1}, {1, 64}}) {
      const cl::Buffer result = lab.zeros<float>(grey.size());
      const cl::Kernel kernel = blur_kernel(lab, uses_tile, group, source, result);
      if (!group_fits(lab, kernel, group)) {
        continue;
      }
      entrants.push_back(
          {fmt::format("{} in {}", name, to_string(group)), name, [&lab, kernel, group, result] {
             return std::vector{lab.launch(kernel, cl::NDRange(lab.side, lab.side),
                                           cl::NDRange(group.width, group.height))};
           }});
      entrants.back().enqueue();
      results.check(name, "blurs the timed picture in groups of " + to_string(group),
                    mismatch(lab.read<float>(result), means, 1e-3));
    }
    without_tile = uses_tile ? without_tile : entrants.size();
  }
  const std::vector<Timed> times = race(entrants, results);
  const std::span plain = std::span(times).first(without_tile);
  results.show(
      "sweep", time_bars(times),
      fmt::format("With only the group size changed, {}. Of each kernel's best, {}.",
                  outcome(fastest(plain), slowest(plain)),
                  outcome(fastest(plain), fastest(std::span(times).subspan(without_tile)))));
}

// Timed on the host's clock, from before the launch until the device has finished.
void copy_and_wait(const Lab& lab, const cl::Kernel& copy, std::size_t bytes) {
  lab.launch(copy, cl::NDRange(bytes / sizeof(cl_float4)), cl::NDRange(16));
  lab.queue.finish();
}

void show_light_sweep(const Lab& lab, const cl::Kernel& copy, std::size_t items, Results& results) {
  std::vector<Entrant> entrants;
  for (int group = 1; group <= 256 && group_fits(lab, copy, {group, 1}); group *= 4) {
    entrants.push_back({fmt::format("copy in groups of {}", group), "copy",
                        [&, group] { return std::vector{lab.launch(copy, items, group)}; }});
  }
  const std::vector<Timed> times = race(entrants, results);
  results.show("light-sweep", time_bars(times),
               fmt::format("For {} work-items that do almost nothing, {}.", items,
                           outcome(fastest(times), slowest(times))));
}

void show_copies(const Lab& lab, Results& results) {
  const std::vector<float> grey = grey_scene<float>(2 * lab.side);
  const cl::Buffer source = lab.buffer_of(grey);
  const cl::Buffer result = lab.zeros<float>(grey.size());
  const cl::Kernel copy = lab.kernel("copy", source, result);
  copy_and_wait(lab, copy, grey.size() * sizeof(float));
  results.check("copy", "copies every value", mismatch(lab.read<float>(result), grey));
  show_light_sweep(lab, copy, grey.size() / 4, results);

  std::vector<std::size_t> sizes;
  std::vector<compare::Summary> times;
  for (std::size_t bytes = 256; bytes <= grey.size() * sizeof(float); bytes *= 4) {
    sizes.push_back(bytes);
    // Each size by itself: a small launch straight after a large one finds the caches cold.
    times.push_back(
        warm_and_time({[&](Profile& /*unused*/) { copy_and_wait(lab, copy, bytes); }})[0].wall);
  }

  const double latency = times.front().median;
  const double bytes_per_ms = static_cast<double>(sizes.back()) / times.back().median;
  report::Curve measured{"measured"};
  report::Curve model{"latency + bytes / bandwidth"};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto bytes = static_cast<double>(sizes[i]);
    measured.points.push_back({bytes / 1024, times[i].median});
    model.points.push_back({bytes / 1024, latency + bytes / bytes_per_ms});
  }
  results.show("latency",
               report::line_chart({"KiB copied", true}, {"Milliseconds", true}, {measured, model}),
               fmt::format("The smallest copy took {} (latency) and the largest moved {} GB/s "
                           "(bandwidth). The two costs are equal at about {} KiB.",
                           in_ms(latency), three_digits(bytes_per_ms / 1e6),
                           three_digits(latency * bytes_per_ms / 1024)));
}

void work_groups(const Lab& lab, Results& results) {
  show_groups(lab, results);
  show_sweep(lab, results);
  show_copies(lab, results);
}

void check_paint_groups(const Lab& lab, Results& results) {
  for (const Size local : painted_groups) {
    const auto expected = [&](int x, int y, int channel) {
      const int group = y / local.height * (painted_size.width / local.width) + x / local.width;
      const int item = y % local.height * local.width + x % local.width;
      const int items = local.width * local.height;
      const int colour = 60 + (group + 1) * std::array{67, 113, 151, 0}.at(channel) % 196;
      return channel == 3 ? 255 : colour * (items + 2 * item) / (3 * items);
    };
    results.check("paint_groups", "numbers groups of " + to_string(local) + " and their items",
                  mismatch(paint_in_groups(lab, painted_size, local).view(), expected));
  }
}

void check_blur_local(const Lab& lab, Results& results) {
  constexpr Size size{24, 12};
  constexpr Size group{8, 4};
  const std::vector<float> grey = noise_values<float>(size.pixels());
  const cl::Buffer source = lab.buffer_of(grey);
  const cl::Buffer result = lab.zeros<float>(grey.size());
  lab.launch(blur_kernel(lab, true, group, source, result), cl::NDRange(size.width, size.height),
             cl::NDRange(group.width, group.height));
  results.check("blur_local", "gives the mean of each 7x7 square of 24x12 pixels, in groups of 8x4",
                mismatch(lab.read<float>(result), square_means(grey, size.width), 1e-3));
}

void check_brighten(const Lab& lab, Results& results) {
  constexpr Size launch{24, 8};
  for (const Size size : {launch, Size{19, 8}, Size{24, 5}}) {
    // There is room for every item of the launch, so that a stray write shows and harms nothing.
    std::vector<int> expected = noise_values<int>(launch.pixels());
    const cl::Buffer pixels = lab.buffer_of(expected);
    std::for_each_n(expected.begin(), size.pixels(), [](int& level) { ++level; });
    lab.launch(lab.kernel("brighten", pixels, size.width, size.height),
               cl::NDRange(launch.width, launch.height), cl::NDRange(8, 4));
    results.check(
        "brighten",
        fmt::format("changes only {} pixels in a launch of {}", to_string(size), to_string(launch)),
        mismatch(lab.read<int>(pixels), expected));
  }
}

} // namespace

Lesson work_groups_lesson() {
  return {.name = "work-groups",
          .summary = "Items, groups, local memory, latency and bandwidth",
          .experiment = work_groups,
          .exercises = {{"paint_groups", check_paint_groups},
                        {"blur_local", check_blur_local},
                        {"brighten", check_brighten}},
          .needs_images = false};
}

} // namespace texel::learn
