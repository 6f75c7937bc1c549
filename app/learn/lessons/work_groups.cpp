#include "learn/lessons/experiments.hpp"

#include <set>

namespace texel::learn {
namespace {

bool group_fits(const Lab& lab, const cl::Kernel& kernel, Size group) {
  const Size sides = lab.facts.largest_work_group_sides;
  return std::size_t(group.pixels()) <= lab.largest_group(kernel) && group.width <= sides.width &&
         group.height <= sides.height;
}

// The global size counts work-items, not groups, and must be a multiple of the local size.
Image paint_in_groups(const Lab& lab, Size global, Size local) {
  const cl::Buffer pixels = lab.zeros<cl_uchar4>(global.pixels());
  lab.launch(lab.kernel("paint_groups", pixels), cl::NDRange(global.width, global.height),
             cl::NDRange(local.width, local.height));
  return image_from(lab.read<cl_uchar>(pixels), global.width, 4);
}

void show_groups(const Lab& lab, Results& results) {
  constexpr Size global{32, 16};
  Html pictures;
  for (const Size local : {Size{8, 8}, Size{16, 2}}) {
    const Image painted = paint_in_groups(lab, global, local);
    std::set<int> first_colours;
    for (int y = 0; y < global.height; y += local.height) {
      for (int x = 0; x < global.width; x += local.width) {
        first_colours.insert(level_at(painted.view(), x, y, 0) * 256 +
                             level_at(painted.view(), x, y, 1));
      }
    }
    results.check(fmt::format("each {} group has a colour of its own", to_string(local)),
                  std::ssize(first_colours) == global.pixels() / local.pixels());
    pictures +=
        picture(painted.view(),
                fmt::format("{} items, in groups of {}", to_string(global), to_string(local)), 10);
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

void show_sweep(const Lab& lab, Results& results) {
  const std::vector<float> grey = grey_scene<float>(lab.side);
  const Image scene = image_from(grey, lab.side, 1);
  std::vector<float> means(grey.size());
  for (int i = 0; i < std::ssize(means); ++i) {
    means[i] = square_mean(scene.view(), i % lab.side, i / lab.side, 0, 3);
  }
  const cl::Buffer source = lab.buffer_of(grey);
  std::vector<Entrant> entrants;
  std::size_t without_tile = 0;
  for (const bool uses_tile : {false, true}) {
    const char* name = uses_tile ? "blur_local" : "blur_global";
    bool is_right = true;
    for (const Size group : {Size{1, 1}, {4, 4}, {16, 16}, {64, 1}, {1, 64}}) {
      const cl::Buffer result = lab.zeros<float>(grey.size());
      const cl::Kernel kernel = blur_kernel(lab, uses_tile, group, source, result);
      if (!group_fits(lab, kernel, group)) {
        continue;
      }
      entrants.push_back(
          {fmt::format("{} in {}", name, to_string(group)), [&lab, kernel, group, result] {
             return std::vector{lab.launch(kernel, cl::NDRange(lab.side, lab.side),
                                           cl::NDRange(group.width, group.height))};
           }});
      entrants.back().enqueue();
      is_right = is_right && all_near(lab.read<float>(result), means, 1e-3F);
    }
    without_tile = uses_tile ? without_tile : entrants.size();
    results.check(fmt::format("{} gives the mean of each 7x7 square, in every group size", name),
                  is_right);
  }
  const std::vector<Timed> times = race(entrants);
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
    entrants.push_back({fmt::format("copy in groups of {}", group),
                        [&, group] { return std::vector{lab.launch(copy, items, group)}; }});
  }
  const std::vector<Timed> times = race(entrants);
  results.show("light-sweep", time_bars(times),
               fmt::format("For {} work-items that do almost nothing, {}.", items,
                           outcome(fastest(times), slowest(times))));
}

void show_copies(const Lab& lab, Results& results) {
  const std::vector<float> grey = grey_scene<float>(2 * lab.side);
  const cl::Buffer source = lab.buffer_of(grey);
  const cl::Buffer result = lab.zeros<float>(grey.size());
  const cl::Kernel copy = lab.kernel("copy", source, result);
  show_light_sweep(lab, copy, grey.size() / 4, results);

  std::vector<std::size_t> sizes;
  std::vector<compare::Summary> times;
  for (std::size_t bytes = 256; bytes <= grey.size() * sizeof(float); bytes *= 4) {
    sizes.push_back(bytes);
    // Each size by itself: a small launch straight after a large one finds the caches cold.
    times.push_back(
        warm_and_time({[&](Profile& /*unused*/) { copy_and_wait(lab, copy, bytes); }})[0].wall);
  }
  results.check("copy copies", lab.read<float>(result) == grey);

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

} // namespace

void work_groups(const Lab& lab, Results& results) {
  show_groups(lab, results);
  show_sweep(lab, results);
  show_copies(lab, results);
}

} // namespace texel::learn
