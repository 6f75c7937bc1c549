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

/// With the keys of the patch and of the medians, all that `find_medians` needs.
std::vector<Partition> ranking_partitions(Size tile, int radius, std::size_t patch_bytes,
                                          std::size_t tile_bytes) {
  constexpr std::size_t buckets = 16;
  constexpr int place_bits = 16;
  constexpr int longest_set_run = 512;
  const Size patch = patch_around(tile, radius);
  const std::size_t ranks = round_up(patch.width * patch.height, longest_set_run);
  const std::size_t set_bytes = ranks / 8;
  // The columns' counts lie over the slices and the sets, before those are made.
  const std::size_t all_sets = std::max(buckets * patch.width * tile.height,
                                        (place_bits + tile.width + tile.height) * set_bytes);
  return {{"keys", patch_bytes},
          {"medians", tile_bytes},
          {"sorted", ranks * sizeof(std::uint32_t)},
          {"spare", ranks * sizeof(std::uint32_t)},
          {"slices", place_bits * set_bytes},
          {"across", tile.width * set_bytes},
          {"down", all_sets - (place_bits + tile.width) * set_bytes}};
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
  const auto* stencil = step.get_if<family::Stencil>();
  return stencil != nullptr && step.maths.ranks && stencil->radius.width >= least_large_median;
}

std::size_t large_median_local_bytes(Size work_group) {
  const std::size_t sorters = std::min<std::int64_t>(work_group.pixels(), most_sorters);
  return sorters * ((1 << group_digit_bits) + 1) * sizeof(std::uint32_t);
}

void add_large_median(const Dispatch& dispatch) {
  const Device& device = dispatch.device;
  const Size group = dispatch.variant.work_group;
  const int radius = dispatch.step().as<family::Stencil>().radius.width;
  const int channels = dispatch.pass.source().format.channels;
  const Size tile{longest_tile_side(radius), longest_tile_side(radius)};
  const Size patch = patch_around(tile, radius);
  const auto [width, height] = dispatch.section.result.size();
  const int tiles = divide_up(width, tile.width) * divide_up(height, tile.height);

  ProgramText program(dispatch.pass, Lanes::pixel);
  program.fetches({dispatch.source_storage()}, dispatch.variant.sampling);
  program.writes({dispatch.target_storage()});
  program.define("GROUP_WIDTH", group.width).define("GROUP_HEIGHT", group.height);
  program.define("RADIUS", radius).define("TILE_SIDE", tile.width);
  add_ranking(program.add("schedules/scratch.cl").add("schedules/tile/group.cl"), group_digit_bits)
      .add("schedules/tile/median_ranks.cl");
  Launch& launch = begin_launch(dispatch, program);
  launch.range = {tiles * group.width, group.height};
  // A float is read twice and written once in each of eight passes, and the rest takes less.
  constexpr double taps_per_sample = 48;
  bound_duration(launch, device, taps_per_sample * channels * patch.pixels() / group.pixels());

  // The slices take turns in the same rooms.
  const std::size_t key_bytes = channels * sizeof(std::uint32_t);
  const int timely = launch.slice == Size{} ? tiles : launch.slice.width / group.width;
  const int rooms = add_rooms(
      launch,
      ranking_partitions(tile, radius, key_bytes * patch.pixels(), key_bytes * tile.pixels()),
      [&](std::size_t each) { return std::min(timely, most_rooms(device, each)); });
  launch.slice = {rooms * group.width, group.height};
  append(launch, {{"rooms", argument::value(rooms)},
                  shift_of(dispatch.section),
                  {"given_radius", argument::value(radius)},
                  {"counts", argument::LocalMemory{large_median_local_bytes(group)}}});
}

void strips::add_ranked_median(const Dispatch& dispatch, int radius) {
  const Storage storage = dispatch.source_storage();
  const auto even_share = [radius](int whole) {
    return divide_up(whole, divide_up(whole, longest_tile_side(radius)));
  };
  // A span that passed the end of a tile would overwrite the next tile.
  const Size tile{round_up(even_share(dispatch.section.result.width), span),
                  round_up(even_share(dispatch.section.result.height), 2)};
  const Size patch = patch_around(tile, radius);
  const int plane = round_up(patch.width * storage.step(), 64);
  const std::size_t row_bytes = plane * storage.pixel_size() / storage.step();

  ProgramText program = begin_program(dispatch);
  add_ranking(program.add("schedules/strip/stored_rows.cl"), worker_digit_bits);
  Launch& launch = begin_launch(dispatch, program.add("schedules/strip/median_ranks.cl"));
  add_workers(launch, dispatch.device, tile, 0,
              ranking_partitions(tile, radius, patch.height * row_bytes, tile.height * row_bytes));
  append(launch, {shift_of(dispatch.section),
                  {"radius", argument::value(radius)},
                  {"plane", argument::value(plane)}});
}

} // namespace texel
