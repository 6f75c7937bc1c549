// The launches of kernels/ranks/median.cl, in the tile and strip schedules.

#include "plan/median.hpp"

#include "plan/strips.hpp"

#include <algorithm>

namespace texel {
namespace {

/// Smaller medians have sorting networks.
constexpr int least_large_median = 4;
/// With less, the work that each pass of the sort does once per tile would dominate.
constexpr int least_tile_side = 48;
/// A sample's row and column take a byte each.
constexpr int largest_patch_side = 256;
// Each sorter has a count for each digit in local memory, so many sorters take short digits.
constexpr int most_sorters = 256;
constexpr int group_digit_bits = 4;
constexpr int worker_digit_bits = 8;

Size patch_around(Size tile, int radius) {
  return {tile.width + 2 * radius, tile.height + 2 * radius};
}

/// An even number. A larger tile sorts less halo for each pixel, but has longer sets.
int longest_tile_side(int radius) {
  // Strips round the width up to whole spans.
  return std::min(least_tile_side + radius, largest_patch_side - 2 * radius - strips::span) / 2 * 2;
}

/// The `memory` of `find_medians`.
std::size_t ranking_bytes(Size tile, int radius) {
  constexpr std::size_t buckets = 16;
  constexpr int place_bits = 16;
  constexpr int longest_set_run = 512;
  const Size patch = patch_around(tile, radius);
  const std::size_t ranks = round_up(patch.width * patch.height, longest_set_run);
  const std::size_t sets = place_bits + tile.width + tile.height;
  return 2 * ranks * sizeof(std::uint32_t) +
         std::max(buckets * patch.width * tile.height, sets * ranks / 8);
}

ProgramText& add_ranking(ProgramText& program, int digit_bits) {
  program.define("DIGIT_BITS", digit_bits).define("MOST_SORTERS", most_sorters);
  return program.add("ranks/keys.cl")
      .add("ranks/team.cl")
      .add("ranks/sort.cl")
      .add("ranks/median.cl");
}

/// How many work-groups may run at a time, each with this much scratch memory.
int most_rooms(const Device& device, std::size_t room_bytes) {
  // Enough to hide each other's waits for memory.
  constexpr int groups_per_unit = 4;
  constexpr std::size_t most_room_bytes = std::size_t{512} << 20;
  const int affordable = std::min({most_room_bytes, device.global_memory_bytes / 16,
                                   device.largest_allocation_bytes / 2}) /
                         room_bytes;
  // A slice lasts as long as its busiest unit, so they all get the same number.
  const int each = std::min(affordable / device.compute_units, groups_per_unit);
  return each > 0 ? each * device.compute_units : std::max(affordable, 1);
}

} // namespace

bool is_large_median(const Step& step) {
  return step.kernel == "median" && step.radius.width >= least_large_median;
}

std::size_t large_median_local_bytes(Size work_group) {
  const std::size_t sorters = std::min<std::int64_t>(work_group.pixels(), most_sorters);
  return sorters * ((1 << group_digit_bits) + 1) * sizeof(std::uint32_t);
}

void add_large_median(Job& job, const PassPlacement& placement) {
  const Device& device = placement.device;
  const Size group = placement.variant.work_group;
  const int radius = placement.pass.step.radius.width;
  const int channels = placement.pass.source.format.channels;
  const Size tile{longest_tile_side(radius), longest_tile_side(radius)};
  const Size patch = patch_around(tile, radius);
  const auto [width, height] = placement.part.result.size();
  const int tiles = divide_up(width, tile.width) * divide_up(height, tile.height);

  ProgramText program(placement.pass, Lanes::pixel);
  program.fetches({job[placement.source].storage}, placement.variant.sampling);
  program.writes({job[placement.target].storage});
  program.define("GROUP_WIDTH", group.width).define("GROUP_HEIGHT", group.height);
  program.define("RADIUS", radius).define("TILE_SIDE", tile.width);
  add_ranking(program.add("schedules/tile/group.cl"), group_digit_bits)
      .add("schedules/tile/median_ranks.cl");
  Launch launch = begin_launch(job, placement, program);
  launch.range = {tiles * group.width, group.height};
  // A float is read twice and written once in each of eight passes, and the rest takes less.
  constexpr double taps_per_sample = 48;
  bound_duration(launch, device, taps_per_sample * channels * patch.pixels() / group.pixels());

  // The slices take turns in the same rooms.
  const std::size_t keys = channels * (patch.pixels() + tile.pixels());
  const std::size_t room_bytes =
      round_up(keys * sizeof(std::uint32_t) + ranking_bytes(tile, radius), 256);
  const int timely = launch.slice == Size{} ? tiles : launch.slice.width / group.width;
  const int rooms = std::min(timely, most_rooms(device, room_bytes));
  launch.slice = {rooms * group.width, group.height};
  append(launch, {argument::Scratch{scratch_header_bytes + rooms * room_bytes},
                  argument::value(room_bytes, scratch_header_bytes), argument::value(rooms),
                  shift_of(placement.part), argument::value(radius),
                  argument::LocalMemory{large_median_local_bytes(group)}});
  job.launches.push_back(std::move(launch));
}

void strips::add_ranked_median(Job& job, const PassPlacement& placement) {
  const int radius = placement.pass.step.radius.width;
  const Storage storage = job[placement.source].storage;
  const auto even_share = [radius](int whole) {
    return divide_up(whole, divide_up(whole, longest_tile_side(radius)));
  };
  // A span that passed the end of a tile would overwrite the next tile.
  const Size tile{round_up(even_share(placement.part.result.width), span),
                  round_up(even_share(placement.part.result.height), 2)};
  const Size patch = patch_around(tile, radius);
  const int plane = round_up(patch.width * storage.step(), 64);
  const std::size_t row_bytes = plane * storage.pixel_size() / storage.step();

  ProgramText program = begin_program(job, placement);
  add_ranking(program.add("schedules/strip/stored_rows.cl"), worker_digit_bits);
  Launch launch = begin_launch(job, placement, program.add("schedules/strip/median_ranks.cl"));
  add_workers(launch, placement.device, 0,
              (patch.height + tile.height) * row_bytes + ranking_bytes(tile, radius), tile);
  append(launch, {shift_of(placement.part), argument::value(radius), argument::value(plane)});
  job.launches.push_back(std::move(launch));
}

} // namespace texel
